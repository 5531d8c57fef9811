package tests

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

var screenshots = flag.String("screenshots", "", "a folder to receive pictures of the timeline pages")

// A browser is a tab of Chromium that shows a local file.
type browser struct {
	*testing.T
	tab context.Context
}

func newBrowser(t *testing.T) browser {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on PATH")
	}
	// Chromium's helpers may still write to its profile as they end, so a failure to remove that is no failure of the test.
	profile, err := os.MkdirTemp(scratch, "chromium")
	if err != nil {
		t.Fatal(err)
	}
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.UserDataDir(profile), chromedp.WindowSize(1280, 800),
		chromedp.WSURLReadTimeout(5 * time.Minute), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	}
	for name := range strings.FieldsSeq("headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync") {
		options = append(options, chromedp.Flag(name, true))
	}
	process, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	tab, closeTab := chromedp.NewContext(process)
	t.Cleanup(closeTab)
	return browser{t, tab}
}

func do[T any](b browser, action chromedp.Action[T]) T {
	b.Helper()
	result, err := chromedp.Run(b.tab, action)
	if err != nil {
		b.Fatal(err)
	}
	return result
}

func evaluate[T any](b browser, expression string) T {
	b.Helper()
	return do(b, chromedp.Evaluate[T](expression))
}

// await returns once a JavaScript expression is true.
func (b browser) await(condition string) {
	b.Helper()
	for start := time.Now(); !evaluate[bool](b, condition); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > 3*time.Minute {
			b.Fatal("never true: ", condition)
		}
	}
}

func (b browser) open(path string) {
	b.Helper()
	do(b, chromedp.Navigate("file://"+path))
	b.await("document.body.dataset.painted > 0")
}

func (b browser) screenshot(name string) {
	if *screenshots != "" {
		picture := do(b, chromedp.CaptureScreenshot())
		if err := os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o666); err != nil {
			b.Fatal(err)
		}
	}
}

// record runs a program, and returns the path of its page.
func record(t *testing.T, program string, options ...string) string {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "program.py"), []byte(program), 0o666); err != nil {
		t.Fatal(err)
	}
	if status, output := runIn(t, dir, append(options, "-X", "timeline=page.html", "program.py")...); status != 0 {
		t.Fatalf("status %d:\n%s", status, output)
	}
	return filepath.Join(dir, "page.html")
}

const (
	markup = `</script><img src=x onerror=alert(1)><!--`
	// The schedule makes sure that the thread waits, and the sum makes the wait long.
	contended = `import threading, time
lock = threading.Lock()  # ` + markup + `
def work():
    with lock:  # ` + markup + `
        pass
with lock:
    threading.Thread(target=work, name="` + markup + `").start()
    time.sleep(1)
    sum(n for n in range(200_000))
`
	// longestLockWait gives a point in the middle of that span, and its canvas's colour there.
	longestLockWait = `(() => {
  const canvas = document.querySelectorAll(".lane canvas")[1], lane = painters.get(canvas), box = canvas.getBoundingClientRect();
  const length = (i) => lane.states[i] === 2 ? lane.spans[2 * i] : 0;
  const i = [...lane.states.keys()].reduce((a, b) => length(a) > length(b) ? a : b);
  show(lane.times[i] - length(i) / 2, 2 * length(i));
  paintAll();
  const x = (lane.times[i] + length(i) / 2 - view.from) / view.length * box.width;
  return [box.left + x, box.top + 10, ...canvas.getContext("2d").getImageData(x, 10, 1, 1).data];
})()`
)

func TestTimelinePage(t *testing.T) {
	b := newBrowser(t)
	b.open(record(t, contended, "-X", "schedule=0"))
	b.screenshot("whole")
	text := evaluate[string](b, "document.querySelector('main').textContent")
	for _, want := range []string{"MainThread", markup, "The program is limited by", "Lock made at program.py:2", "threading.Lock()  # " + markup} {
		if !strings.Contains(text, want) {
			t.Errorf("the page lacks %q", want)
		}
	}

	point := evaluate[[]float64](b, longestLockWait)
	x, y := point[0], point[1]
	if colour := fmt.Sprint(point[2:]); colour != "[204 121 167 255]" {
		t.Errorf("the wait for the lock is drawn as %s", colour)
	}
	do(b, chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y))
	b.await("!tip.hidden")
	b.screenshot("hover")
	tip := evaluate[string](b, "tip.textContent")
	for _, want := range []string{markup + ": waiting for a lock", "held by MainThread", "at program.py:4", "with lock:  # " + markup} {
		if !strings.Contains(tip, want) {
			t.Errorf("the tip %q lacks %q", tip, want)
		}
	}
	if evaluate[int](b, "document.images.length") != 0 {
		t.Error("text from the program became markup")
	}

	do(b, chromedp.Click("#zoom-all"))
	b.await("view.length === end")
	do(b, chromedp.MouseEvent(input.DispatchMouseEventTypeMouseWheel, 640, y, func(p *input.DispatchMouseEventParams) { p.DeltaX, p.DeltaY = 1, -500 }))
	b.await("view.length < end / 2")
	from := evaluate[float64](b, "view.from")
	do(b, chromedp.DragAndDropXY(640, y, 500, y))
	b.await(fmt.Sprint("view.from > ", from+1))
}

func TestComparisonPage(t *testing.T) {
	if !*long {
		t.Skip("needs -long")
	}
	b, page := newBrowser(t), filepath.Join(t.TempDir(), "page.html")
	if status, output := runIn(t, "../examples", "-m", "gorgon.compare", "--timeline", page, "shared_sorting.py"); status != 0 {
		t.Fatalf("status %d:\n%s", status, output)
	}
	do(b, chromedp.EmulateViewport(1280, 440))
	b.open(page)
	b.screenshot("compare")
	const columns = `[...document.querySelectorAll("h2")].map((title) => title.textContent + " at " + title.offsetTop / document.querySelector("h2").offsetTop).join()`
	if got := evaluate[string](b, columns); got != "-X gil=0 at 1,-X gil=1 at 1,-X gil=ticks at 1" {
		t.Errorf("the columns are %s", got)
	}
}

const manyEvents = `import threading, time
def work():
    for _ in range(%d):
        time.sleep(0)
for _ in range(4):
    threading.Thread(target=work).start()
`

// TestLargeTimelinePages logs its times, and asserts none.
func TestLargeTimelinePages(t *testing.T) {
	if !*long {
		t.Skip("needs -long")
	}
	b := newBrowser(t)
	do(b, chromedp.Navigate("about:blank"))
	for _, events := range []int{1_000_000, 8_000_000} {
		page := record(t, fmt.Sprintf(manyEvents, events/8))
		start := time.Now()
		b.open(page)
		opened := time.Since(start)
		spans := evaluate[int](b, "runs[0].lanes.reduce((sum, lane) => sum + lane.spans.length / 2, 0)")
		frame := evaluate[float64](b, `(() => {
  const start = performance.now();
  for (let i = 0; i < 100; i++) { show(end * i / 200, end / 2); paintAll(); visible.forEach((canvas) => canvas.getContext("2d").getImageData(0, 0, 1, 1)); }
  return (performance.now() - start) / 100;
})()`)
		t.Logf("%d events, %d spans: opens in %v, and a frame of panning takes %.1f ms", events, spans, opened, frame)
		if says := evaluate[bool](b, "!!document.querySelector('.dropped')"); says != (spans < events) || spans > 1_600_000 {
			t.Errorf("%d of %d spans were kept, and the page says that it dropped detail: %t", spans, events, says)
		}
		b.screenshot(fmt.Sprint(events))
	}
}
