package sqlite

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
)

// oneFolder is a confined host that shows a folder as /data.
type oneFolder struct {
	host.OS
	folder string
}

func (oneFolder) Confined() bool { return true }

func (h oneFolder) NativePath(path string) (string, error) {
	if name, ok := strings.CutPrefix(filepath.Clean(path), "/data/"); ok {
		return filepath.Join(h.folder, name), nil
	}
	return "", unix.EACCES
}

func never(error) bool { return false }

func TestConfinedConnectionKeepsToItsHost(t *testing.T) {
	h, outside := oneFolder{folder: t.TempDir()}, t.TempDir()
	forbidden := filepath.Join(outside, "x.db")
	for _, name := range []string{forbidden, "file:" + forbidden, "file:" + forbidden + "?vfs=unix", "file:x?mode=memory&cache=shared"} {
		if c, err := Open(h, nil, name, true, 0); err == nil {
			c.Close()
			t.Errorf("opened %s", name)
		}
	}
	c, err := Open(h, nil, "/data/main.db", true, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	if err := c.Exec(`create table t(n); create temp table u(n); attach '/data/other.db' as other; create table other.t(n);
		begin; insert into t values (1); insert into other.t values (2); commit; vacuum; vacuum into '/data/copy.db'`, never); err != nil {
		t.Fatal(err)
	}
	for _, sql := range []string{
		"attach '@' as x", "attach 'file:@?vfs=unix' as x", "attach 'file:@?%76fs=unix' as x", "attach 'file:@' || '?vfs=unix' as x",
		"vacuum into '@'", "vacuum into 'file:@?vfs=unix'", "pragma temp_store_directory = '" + outside + "'", "pragma temp_store = file", "pragma hard_heap_limit = 1",
	} {
		if err := c.Exec(strings.Replace(sql, "@", forbidden, 1), never); err == nil {
			t.Errorf("allowed %s", sql)
		}
	}
	for folder, want := range map[string]int{h.folder: 3, outside: 0} {
		if files, _ := os.ReadDir(folder); len(files) != want {
			t.Errorf("%s holds %v", folder, files)
		}
	}
}
