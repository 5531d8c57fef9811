package posix

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
)

// A setting is one of the values of sysconf or pathconf that can be had without
// the C library. It is numbered as in glibc.
type setting[Source any] struct {
	name   string
	number int
	read   func(Source) (int, error)
}

func fixed[Source any](n int) func(Source) (int, error) {
	return func(Source) (int, error) { return n, nil }
}

func systemSettings() []setting[host.Host] {
	pageSize, processors := fixed[host.Host](unix.Getpagesize()), func(h host.Host) (int, error) { return h.CPUCount(), nil }
	return []setting[host.Host]{
		{"SC_ARG_MAX", 0, argumentRoom}, {"SC_CHILD_MAX", 1, softLimit(unix.RLIMIT_NPROC)}, {"SC_CLK_TCK", 2, fixed[host.Host](100)},
		{"SC_NGROUPS_MAX", 3, fixed[host.Host](maxGroups)}, {"SC_OPEN_MAX", 4, softLimit(unix.RLIMIT_NOFILE)},
		{"SC_PAGESIZE", 30, pageSize}, {"SC_PAGE_SIZE", 30, pageSize}, {"SC_SEM_NSEMS_MAX", 32, fixed[host.Host](-1)},
		{"SC_IOV_MAX", 60, fixed[host.Host](1024)}, {"SC_NPROCESSORS_CONF", 83, processors}, {"SC_NPROCESSORS_ONLN", 84, processors},
		{"SC_PHYS_PAGES", 85, pages("MemTotal:")}, {"SC_AVPHYS_PAGES", 86, pages("MemFree:")},
	}
}

func volumeSettings() []setting[host.Volume] {
	return []setting[host.Volume]{
		{"PC_NAME_MAX", 3, func(v host.Volume) (int, error) { return int(v.NameMax), nil }},
		{"PC_PATH_MAX", 4, fixed[host.Volume](unix.PathMax)}, {"PC_PIPE_BUF", 5, fixed[host.Volume](host.PipeBuffer)},
	}
}

const maxGroups = 65536

func softLimit(resource int) func(host.Host) (int, error) {
	return func(h host.Host) (int, error) {
		limit, err := h.Limit(resource)
		return int(limit.Cur), err
	}
}

// argumentRoom is a quarter of the stack, within the kernel's bounds.
func argumentRoom(h host.Host) (int, error) {
	limit, err := h.Limit(unix.RLIMIT_STACK)
	return int(min(max(limit.Cur/4, 128<<10), 6<<20)), err
}

func pages(label string) func(host.Host) (int, error) {
	return func(h host.Host) (kilobytes int, _ error) {
		text, _ := host.ReadFile(h, "/proc/meminfo")
		_, after, _ := strings.Cut(string(text), label)
		if _, err := fmt.Sscan(after, &kilobytes); err != nil {
			return 0, unix.EINVAL
		}
		return kilobytes << 10 / unix.Getpagesize(), nil
	}
}

func namesOf[Source any](t *object.Thread, settings []setting[Source]) *object.Dict {
	names := object.NewDictSized(t, len(settings))
	for _, s := range settings {
		names.SetStr(t, object.NewStr(s.name), object.Int(s.number))
	}
	return names
}

func configurationMembers(t *object.Thread) []object.Member {
	return []object.Member{
		bind.Const("NGROUPS_MAX", maxGroups),
		bind.Const("sysconf_names", namesOf(t, systemSettings())), bind.Const("pathconf_names", namesOf(t, volumeSettings())),
		bind.F1("sysconf(name, /)", func(t *object.Thread, name object.Value) (object.Value, error) {
			return readSetting(t, systemSettings(), name, func(h host.Host) (host.Host, error) { return h, nil })
		}),
		bind.F2("pathconf(path, name)", func(t *object.Thread, path oscall.PathOrFD, name object.Value) (object.Value, error) {
			return readSetting(t, volumeSettings(), name, func(h host.Host) (host.Volume, error) { return volumeOf(h, path) }, path.Object)
		}),
		bind.F2("fpathconf(fd, name, /)", func(t *object.Thread, fd oscall.File, name object.Value) (object.Value, error) {
			return readSetting(t, volumeSettings(), name, func(h host.Host) (host.Volume, error) { return h.Fstatfs(int(fd)) })
		}),
	}
}

func volumeOf(h host.Host, path oscall.PathOrFD) (host.Volume, error) {
	if path.IsFD {
		return h.Fstatfs(path.FD)
	}
	return h.Statfs(path.Name)
}

func readSetting[Source any](t *object.Thread, settings []setting[Source], key object.Value, open func(host.Host) (Source, error), filenames ...object.Value) (object.Value, error) {
	name, byName := object.AsStr(key)
	number, byNumber := object.AsInt64(key)
	i := slices.IndexFunc(settings, func(s setting[Source]) bool {
		return byName && s.name == name.String() || byNumber && s.number == int(number)
	})
	if !byName && !byNumber {
		return object.Nil, object.TypeError.Errorf("configuration names must be strings or integers")
	} else if byName && i < 0 {
		return object.Nil, object.ValueError.Errorf("unrecognized configuration name")
	}
	return oscall.Int(t, func(h host.Host) (int, error) {
		source, err := open(h)
		if err != nil {
			return 0, err
		} else if i < 0 {
			return 0, unix.EINVAL
		}
		return settings[i].read(source)
	}, filenames...)
}
