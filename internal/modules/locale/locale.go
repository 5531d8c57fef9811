// Package locale is the module _locale. Without a C library, the only locales
// are "C" and its UTF-8 variant, which differ in nothing but name here.
package locale

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/localtime"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
)

var categories = [...]string{"LC_CTYPE", "LC_NUMERIC", "LC_TIME", "LC_COLLATE", "LC_MONETARY", "LC_MESSAGES"}

const (
	allCategories = len(categories)
	charMax       = 127
	utf8Locale    = "C.UTF-8"
)

type settings struct {
	mu    sync.Mutex
	names [allCategories]string
}

var (
	current   = object.NewPerRuntime[settings]()
	errorType = object.NewExceptionType("locale.Error", object.ExceptionType)
)

func init() {
	object.RegisterModule("_locale", func(t *object.Thread, m *object.Module) error {
		m.Add(t, errorType, bind.Const("LC_ALL", allCategories), bind.Const("CHAR_MAX", charMax),
			bind.F2("setlocale(category, locale=None, /)", setLocale),
			bind.F0("localeconv()", conventions),
			bind.F0("getencoding()", func(*object.Thread) (object.Value, error) { return object.Intern(oscall.LocaleEncoding).Value(), nil }),
			bind.F2("strcoll(os1, os2, /)", func(_ *object.Thread, a, b string) (object.Value, error) {
				return object.Int(strings.Compare(a, b)), nil
			}),
			bind.F1("strxfrm(string, /)", func(_ *object.Thread, s string) (object.Value, error) { return object.NewStr(s).Value(), nil }),
			bind.F1("nl_langinfo(key, /)", languageInfo))
		for i, name := range categories {
			m.Set(t, name, object.Int(i))
		}
		for i, item := range languageItems() {
			m.Set(t, item.name, object.Int(i))
		}
		return nil
	})
}

func setLocale(t *object.Thread, category int32, locale object.Value) (object.Value, error) {
	name, setting := object.AsStr(locale)
	switch {
	case !setting && !locale.IsNone():
		return object.Nil, bind.WrongType("setlocale() argument 2", "str or None", locale)
	case category < 0 || int(category) > allCategories:
		return object.Nil, errorType.Errorf("locale query failed")
	}
	s := current.Get(t)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.names[0] == "" {
		s.names = [...]string{utf8Locale, "C", "C", "C", "C", "C"}
	}
	names := s.names
	for i := 0; setting && i < allCategories; i++ {
		if int(category) != i && int(category) != allCategories {
			continue
		}
		if names[i] = resolve(t, categories[i], name.String()); names[i] == "" {
			return object.Nil, errorType.Errorf("unsupported locale setting")
		}
	}
	s.names = names
	return object.NewStr(describe(names[:], int(category))).Value(), nil
}

// resolve returns the locale that a request gives a category, or "" if there is no such locale.
func resolve(t *object.Thread, category, request string) string {
	if _, rest, composite := strings.Cut(request, category+"="); composite {
		request, _, _ = strings.Cut(rest, ";")
	}
	switch strings.ToLower(strings.ReplaceAll(request, "-", "")) {
	case "c", "posix":
		return "C"
	case "c.utf8":
		return request
	case "":
		// Programs ask for the user's locale without expecting a failure.
		for _, variable := range []string{"LC_ALL", category, "LANG"} {
			if name, _ := t.Runtime.Host.LookupEnv(variable); name == "C" || name == "POSIX" {
				return "C"
			} else if name != "" {
				break
			}
		}
		return utf8Locale
	}
	return ""
}

func describe(names []string, category int) string {
	if category != allCategories {
		return names[category]
	} else if slices.Min(names) == slices.Max(names) {
		return names[0]
	}
	for i := range names {
		names[i] = categories[i] + "=" + names[i]
	}
	return strings.Join(names, ";")
}

func conventions(t *object.Thread) (object.Value, error) {
	d := object.NewDict(t)
	set := func(keys string, value func() object.Value) {
		for key := range strings.FieldsSeq(keys) {
			d.SetStr(t, object.Intern(key), value())
		}
	}
	set("int_curr_symbol currency_symbol mon_decimal_point mon_thousands_sep positive_sign negative_sign thousands_sep", object.EmptyStr.Value)
	set("int_frac_digits frac_digits p_cs_precedes p_sep_by_space n_cs_precedes n_sep_by_space p_sign_posn n_sign_posn",
		func() object.Value { return object.Int(charMax) })
	set("mon_grouping grouping", func() object.Value { return object.NewList(t).Value() })
	set("decimal_point", object.Intern(".").Value)
	return d.Value(), nil
}

type languageItem struct{ name, value string }

var languageItems = sync.OnceValue(func() []languageItem {
	items := []languageItem{
		{"CODESET", oscall.LocaleEncoding}, {"RADIXCHAR", "."}, {"THOUSEP", ""}, {"CRNCYSTR", "-"}, {"YESEXPR", "^[yY]"}, {"NOEXPR", "^[nN]"},
		{"AM_STR", "AM"}, {"PM_STR", "PM"}, {"ALT_DIGITS", ""}, {"ERA", ""}, {"ERA_D_FMT", ""}, {"ERA_D_T_FMT", ""}, {"ERA_T_FMT", ""},
		{"D_T_FMT", localtime.Composite['c']}, {"D_FMT", localtime.Composite['x']},
		{"T_FMT", localtime.Composite['X']}, {"T_FMT_AMPM", localtime.Composite['r']},
	}
	add := func(prefix string, number int, name string) {
		key := prefix + "_" + strconv.Itoa(number)
		items = append(items, languageItem{key, name}, languageItem{"AB" + key, name[:3]})
	}
	for day := time.Sunday; day <= time.Saturday; day++ {
		add("DAY", int(day)+1, day.String())
	}
	for month := time.January; month <= time.December; month++ {
		add("MON", int(month), month.String())
	}
	return items
})

func languageInfo(_ *object.Thread, key int32) (object.Value, error) {
	if items := languageItems(); 0 <= key && int(key) < len(items) {
		return object.NewStr(items[key].value).Value(), nil
	}
	return object.Nil, object.ValueError.Errorf("unsupported langinfo constant")
}
