// Package diag shows what a program's threads are doing. It starts the tools
// that -X timeline, race, deadlock and schedule ask for, and passes on to them
// what happens at the scheduler's seam. docs/diagnostics.md describes them.
package diag

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/config"
	"github.com/gorgon-py/gorgon/internal/diag/deadlock"
	"github.com/gorgon-py/gorgon/internal/diag/observe"
	"github.com/gorgon-py/gorgon/internal/diag/race"
	"github.com/gorgon-py/gorgon/internal/diag/schedule"
	"github.com/gorgon-py/gorgon/internal/diag/timeline"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/signals"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// The exit statuses that the diagnostics give.
const (
	statusUnwritten = 1
	statusRace      = 66
	statusDeadlock  = 67
)

// A Session holds the diagnostics of one runtime. Each tool is nil unless it is on.
type Session struct {
	*observe.Program
	timeline  *timeline.Recorder
	races     *race.Detector
	deadlocks *deadlock.Detector
	scheduler *schedule.Scheduler

	stderr, timelineFile, logFile *file
	started                       atomic.Int64
	finish                        sync.Once
	finished, unwritten           atomic.Bool
}

// Start sets up what r's settings ask for, before r has a thread. Even if it
// fails, the Session can Watch. table is nil unless r owns the process's signals.
func Start(r *object.Runtime, table *signals.Table) (*Session, error) {
	s := &Session{Program: &observe.Program{Runtime: r}, stderr: &file{r.Host, unix.Stderr}}
	if table != nil {
		table.BeforeQuit(s.quit)
	}
	c := r.Config.Diagnostics
	if c == (config.Diagnostics{}) {
		return s, nil
	}
	if err := s.openFiles(c); err != nil {
		return s, err
	}
	if c.Deadlock || c.Schedule {
		s.deadlocks = deadlock.New(s.Program)
	}
	if c.Schedule {
		if err := s.startScheduler(c); err != nil {
			return s, err
		}
	} else if c.Deadlock {
		go s.watchForDeadlocks()
	}
	if c.Race != config.NoRaces {
		s.races = race.New(s.Program, c.Race == config.AllRaces, s.print)
	}
	if c.Timeline != "" {
		s.timeline = timeline.New(s.Program)
	}
	if s.Interprets() {
		*vm.Probes.Of(r) = vm.Probing{Coverage: s.coverage, Handle: handleProbe}
	}
	r.Host = exitingHost{r.Host, s}
	return s, nil
}

func (s *Session) openFiles(c config.Diagnostics) (err error) {
	// Reports must reach the user even while a test runner captures descriptor 2.
	if copied, err := setAside(s.Host, unix.Stderr); err == nil {
		s.stderr = copied
	}
	if s.timelineFile, err = create(s.Host, c.Timeline); err != nil {
		return fmt.Errorf("-X timeline: cannot write %s: %w", c.Timeline, err)
	}
	if s.logFile, err = create(s.Host, c.ScheduleLog); err != nil {
		return fmt.Errorf("-X schedule_log: cannot write %s: %w", c.ScheduleLog, err)
	}
	return nil
}

func (s *Session) startScheduler(c config.Diagnostics) error {
	scheduler := schedule.New(s.Program, schedule.Options{
		Seed: c.ScheduleSeed, Politely: s.Config.GIL == config.TimedGIL, Logging: s.logFile != nil,
		Print: s.print, Deadlocked: s.deadlocked, ScanEvery: deadlock.Interval,
	})
	if c.SchedulePlan != "" {
		plan, err := host.ReadFile(s.Host, c.SchedulePlan)
		if err == nil {
			err = scheduler.Follow(plan)
		}
		if err != nil {
			return fmt.Errorf("-X schedule_plan: cannot read %s: %w", c.SchedulePlan, err)
		}
	}
	s.scheduler, s.Host = scheduler, scheduler.Host(s.Host)
	s.GIL = sched.NewScheduledGIL(scheduler, s.Config.GIL == config.TicksGIL)
	return nil
}

// Interprets reports whether the runtime must do without machine code.
func (s *Session) Interprets() bool { return s.races != nil || s.scheduler != nil }

// coverage leaves the standard library's variables alone: it has its own reasons for sharing them.
func (s *Session) coverage(code *object.Code) (c vm.Coverage) {
	if s.races != nil {
		c |= vm.Handovers
	}
	if s.InLibrary(code) {
		return c
	}
	if s.scheduler != nil {
		c |= vm.Steps
	}
	return c | vm.Places
}

// Watch takes the main thread, before it joins the GIL.
func (s *Session) Watch(main *object.Thread) {
	if s.timeline != nil || s.races != nil || s.deadlocks != nil {
		s.watch(main, nil, object.Nil)
	}
}

func (s *Session) print(text string) {
	_, _ = s.stderr.Write([]byte(text)) // there is nowhere else to say so
}

// Finish writes the files, and returns the exit status to use in place of the program's.
func (s *Session) Finish(main *object.Thread, status int) int {
	if main.Watcher == nil {
		return status
	}
	main.Watcher.Ending()
	main.Block(sched.Wait{Kind: sched.ForWork})
	defer main.Unblock()
	return s.conclude(status)
}

func (s *Session) conclude(status int) int {
	s.finish.Do(s.writeFiles)
	switch {
	case status < 0: // a signal is to end the process
		return status
	case s.races != nil && s.races.Found():
		return statusRace
	case status == 0 && s.unwritten.Load():
		return statusUnwritten
	}
	return status
}

func (s *Session) writeFiles() {
	s.finished.Store(true)
	if s.timeline != nil {
		s.save(s.timelineFile, s.Config.Timeline, s.timeline.Write)
	}
	if s.scheduler != nil && s.logFile != nil {
		s.save(s.logFile, s.Config.ScheduleLog, s.scheduler.WriteLog)
	}
}

// quit shows every thread before SIGQUIT ends the process.
func (s *Session) quit() {
	s.print("gorgon: quit: what each thread is doing\n" + s.View(s.Threads(), 3*time.Second))
	s.finish.Do(s.writeFiles)
}

func (s *Session) watchForDeadlocks() {
	// Counting ticks, not time, keeps a process that was suspended from looking stuck.
	for now := time.Duration(0); !s.finished.Load() && !s.deadlocked(now); now += deadlock.Interval {
		time.Sleep(deadlock.Interval)
	}
}

// deadlocked looks for a deadlock, and if there is one, starts to end the process.
func (s *Session) deadlocked(now time.Duration) bool {
	threads := s.deadlocks.Scan(now)
	if len(threads) == 0 || s.Finalizing.Load() {
		return false
	}
	go func() {
		report := s.deadlocks.Report(threads)
		s.flushOutput()
		s.print(report)
		s.finish.Do(s.writeFiles)
		_ = s.Host.(exitingHost).Host.Exit(statusDeadlock) // it returns only if the host forbids it
	}()
	return true
}

// flushOutput writes what the program has buffered, unless a deadlocked thread holds the file.
func (s *Session) flushOutput() {
	done := make(chan struct{})
	go func() {
		defer close(done)
		t := vm.NewThread(s.Runtime)
		defer t.Detach()
		t.Join(s.GIL)
		oscall.FlushFiles(t)
	}()
	select {
	case <-done:
	case <-time.After(2 * time.Second):
	}
}

// exitingHost lets os._exit conclude the diagnostics.
type exitingHost struct {
	host.Host
	s *Session
}

func (h exitingHost) Exit(status int) error { return h.Host.Exit(h.s.conclude(status & 0xff)) }
