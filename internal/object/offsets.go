package object

import "unsafe"

// Where machine code finds the fields that this package does not export. A
// count is the low 32 bits of its word.
const (
	BindingStaleOffset = unsafe.Offsetof(Binding{}.stale) // 32 bits
	BindingValueOffset = unsafe.Offsetof(Binding{}.value)

	TupleCountOffset = unsafe.Offsetof(Tuple{}.length)
	TupleItemsOffset = tupleWords * wordSize

	ListStoreOffset     = unsafe.Offsetof(List{}.store)
	StoreCountOffset    = unsafe.Offsetof(listStore{}.length)
	StoreCapacityOffset = unsafe.Offsetof(listStore{}.capacity)
	StoreItemsOffset    = unsafe.Sizeof(listStore{})

	DictTableOffset    = unsafe.Offsetof(Dict{}.table)
	DictLengthOffset   = unsafe.Offsetof(Dict{}.length)
	TableMaskOffset    = unsafe.Offsetof(DictTable{}.mask)
	TableIndicesOffset = unsafe.Offsetof(DictTable{}.indices)
	TableEntriesOffset = unsafe.Offsetof(DictTable{}.entries)
	TableUsedOffset    = unsafe.Offsetof(DictTable{}.used)

	EntryHashOffset        = unsafe.Offsetof(DictEntry{}.hash)
	SetTableOffset         = unsafe.Offsetof(Set{}.table)
	SetMaskOffset          = unsafe.Offsetof(setTable{}.mask)
	SetKeysOffset          = unsafe.Offsetof(setTable{}.keys)
	SetTagsOffset          = unsafe.Offsetof(setTable{}.tags)
	SetLengthOffset        = unsafe.Offsetof(Set{}.length)
	SetCursorEndOffset     = unsafe.Offsetof(SetCursor{}.end)
	SetCursorPendingOffset = unsafe.Offsetof(SetCursor{}.pending)

	StrDataOffset   = unsafe.Offsetof(Str{}.s)
	StrSizeOffset   = StrDataOffset + wordSize
	StrHashOffset   = unsafe.Offsetof(Str{}.hash)
	StrLengthOffset = unsafe.Offsetof(Str{}.length)

	BytesDataOffset = unsafe.Offsetof(Bytes{}.s)
	BytesSizeOffset = BytesDataOffset + wordSize

	// AttrLockOffset and AttrDictOffset are those of AttrLock and DictField.
	AttrLockOffset = -int(wordSize)
	AttrDictOffset = -2 * int(wordSize)

	// PrefixWords precede an object that has a __dict__ and a Go struct.
	PrefixWords = prefixSize / int(wordSize)

	// MaxInlineItems is the most items that share an allocation with their list.
	MaxInlineItems = maxInlineItems

	// LiveSetTags has the bit of each of eight tags that says that its slot holds a key.
	LiveSetTags = allTags

	// FloatBias is what FloatWord adds before it rotates.
	FloatBias = floatBias
)

// CountWord returns the word that holds the count n.
func CountWord(n int) Value { return FromWord(uint64(n) | countTag) }

// CharTable returns the array of the strs of one code point below 256.
func CharTable() unsafe.Pointer { return unsafe.Pointer(&latin1) }

// RootShape returns the shape of the instances of typ that keep no attributes inline.
func (typ *Type) RootShape() *Shape { return &typ.root }

// Size returns the words of an instance that starts with the shape s, and how many of them precede its header.
func (s *Shape) Size() (words, prefix int) { return s.words, s.prefixWords }

// EmptyDictTable returns the table of the dicts that have never held anything.
func EmptyDictTable() *DictTable { return noEntries }

// EmptyListStore returns the store of the lists that have none of their own.
func EmptyListStore() *struct{} { return (*struct{})(unsafe.Pointer(noItems)) }

// RemovedKey returns what a set has in place of a key that it has lost.
func RemovedKey() Value { return removedKey }

// SetTable returns what a set is to have at SetTableOffset, which may be nil until then.
func SetTable(_ *Thread, s *Set) unsafe.Pointer { return unsafe.Pointer(s.storage()) }
