package object

import "slices"

// addressMap maps the addresses of objects to values that are not zero. Objects
// that are made together lie together and mostly die together, so it keeps a
// table for each page. One large hash table would miss the cache on every use.
type addressMap[V comparable] struct {
	pages map[uintptr]*addressPage[V]
	last  *addressPage[V] // the only one that may be empty
	size  int
}

type addressPage[V any] struct {
	number  uintptr
	offsets []uint16 // sorted
	values  []V
}

const addressPageSize = 4096

// find returns the page of an address, or nil, and where in that the address belongs.
func (m *addressMap[V]) find(address uintptr) (page *addressPage[V], i int, found bool) {
	if page = m.last; page == nil || page.number != address/addressPageSize {
		if page = m.pages[address/addressPageSize]; page == nil {
			return nil, 0, false
		}
		m.use(page)
	}
	offset := uint16(address % addressPageSize)
	if n := len(page.offsets); n == 0 || page.offsets[n-1] < offset {
		return page, n, false
	} else if page.offsets[0] == offset {
		return page, 0, true
	}
	i, found = slices.BinarySearch(page.offsets, offset)
	return page, i, found
}

func (m *addressMap[V]) use(page *addressPage[V]) {
	if m.last != nil && len(m.last.offsets) == 0 {
		delete(m.pages, m.last.number)
	}
	m.last = page
}

// get returns zero if the address has no value.
func (m *addressMap[V]) get(address uintptr) (v V) {
	if page, i, found := m.find(address); found {
		return page.values[i]
	}
	return v
}

func (m *addressMap[V]) set(address uintptr, v V) {
	page, i, found := m.find(address)
	if page == nil {
		page = m.addPage(address / addressPageSize)
	}
	if found {
		page.values[i] = v
		return
	}
	m.size++
	if offset := uint16(address % addressPageSize); i == len(page.offsets) {
		page.offsets, page.values = append(page.offsets, offset), append(page.values, v)
	} else {
		page.offsets, page.values = slices.Insert(page.offsets, i, offset), slices.Insert(page.values, i, v)
	}
}

// addPage reuses the last page if that is empty, and otherwise expects as many entries.
func (m *addressMap[V]) addPage(number uintptr) *addressPage[V] {
	page := m.last
	if page == nil {
		m.pages, page = map[uintptr]*addressPage[V]{}, new(addressPage[V])
	} else if n := len(page.offsets); n > 0 {
		page = &addressPage[V]{offsets: make([]uint16, 0, n), values: make([]V, 0, n)}
	}
	m.use(page)
	page.number, m.pages[number] = number, page
	return page
}

// remove returns the value that the address had, or zero.
func (m *addressMap[V]) remove(address uintptr) (v V) {
	if page, i, found := m.find(address); found {
		v, m.size = page.values[i], m.size-1
		page.offsets, page.values = slices.Delete(page.offsets, i, i+1), slices.Delete(page.values, i, i+1)
	}
	return v
}

func (m *addressMap[V]) all(yield func(address uintptr, v V) bool) {
	for _, page := range m.pages {
		for i, offset := range page.offsets {
			if !yield(page.number*addressPageSize+uintptr(offset), page.values[i]) {
				return
			}
		}
	}
}
