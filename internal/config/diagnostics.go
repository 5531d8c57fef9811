package config

import (
	"cmp"
	"errors"
	"path/filepath"
	"strconv"
)

// RaceMode says which races are reported.
type RaceMode uint8

// The values of -X race.
const (
	NoRaces RaceMode = iota
	RacingUpdates
	AllRaces
)

// Diagnostics holds the options that show what threads do. They have no
// variables, so that child processes don't inherit them.
type Diagnostics struct {
	Timeline string // a file, or ""
	Race     RaceMode
	Deadlock bool
	// Schedule says whether ScheduleSeed was given.
	Schedule     bool
	ScheduleSeed uint64
	// ScheduleLog is a file to receive the run's switches, and SchedulePlan one
	// with those to make in place of the seed's. Both are for gorgon.explore.
	ScheduleLog, SchedulePlan string
}

func (s settings) readDiagnostics() error {
	s.ScheduleLog, _ = s.lookup("schedule_log", "", "")
	s.SchedulePlan, _ = s.lookup("schedule_plan", "", "")
	return cmp.Or(s.readTimeline(), s.readRace(), s.readDeadlock(), s.readSchedule())
}

func (s settings) readTimeline() error {
	path, source := s.lookup("timeline", "", "")
	if suffix := filepath.Ext(path); source != "" && suffix != ".html" && suffix != ".json" {
		return errors.New("-X timeline takes a file whose name ends in .html or .json")
	}
	s.Timeline = path
	return nil
}

func (s settings) readRace() error {
	switch value, source := s.lookup("race", "", "updates"); {
	case source == "":
	case value == "updates":
		s.Race = RacingUpdates
	case value == "all":
		s.Race = AllRaces
	default:
		return errors.New(`-X race takes no value, or "all"`)
	}
	return nil
}

func (s settings) readDeadlock() error {
	value, source := s.lookup("deadlock", "", "")
	if s.Deadlock = source != ""; value != "" {
		return errors.New("-X deadlock takes no value")
	}
	return nil
}

func (s settings) readSchedule() (err error) {
	text, source := s.lookup("schedule", "", "")
	if source == "" {
		return nil
	}
	if s.ScheduleSeed, err = strconv.ParseUint(text, 10, 64); err != nil {
		return errors.New("-X schedule takes a seed from 0 to 18446744073709551615")
	}
	// The order of a set of strs must repeat too.
	s.Schedule, s.FixedHashSeed = true, true
	return nil
}
