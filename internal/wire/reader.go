package wire

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"

	"github.com/gorgon-py/gorgon/internal/bytecode"
)

// Truncated is the error for data that ends too soon.
type Truncated string

func (e Truncated) Error() string { return string(e) }

// Damaged is the error for data that no writer makes. It says what is wrong.
type Damaged string

func (e Damaged) Error() string { return "bad marshal data (" + string(e) + ")" }

// Reader takes values from Data, or else from Source. After the first failure,
// which stays in Err, it returns zeros and empty slices.
type Reader struct {
	Data []byte
	// Source returns the next n bytes of a stream, or fewer at its end.
	Source func(n int) ([]byte, error)
	Err    error
}

// Fail records an error unless there is one already.
func (r *Reader) Fail(err error) {
	if r.Err == nil {
		r.Err, r.Data = err, nil
	}
}

// Next returns the next n bytes, which may be part of Data.
func (r *Reader) Next(n int) []byte {
	if n > len(r.Data) {
		return r.fetch(n, "marshal data too short")
	}
	b := r.Data[:n:n]
	r.Data = r.Data[n:]
	return b
}

func (r *Reader) fetch(n int, short Truncated) []byte {
	if r.Source != nil && r.Err == nil {
		b, err := r.Source(n)
		if err != nil {
			r.Fail(err)
		} else if len(b) == n {
			return b
		}
		if n > 1 {
			short = "EOF read where not expected"
		}
	}
	r.Fail(short)
	return nil
}

func (r *Reader) byte(short Truncated) (b byte) {
	if len(r.Data) == 0 {
		return r.fetchByte(short)
	}
	b, r.Data = r.Data[0], r.Data[1:]
	return b
}

func (r *Reader) fetchByte(short Truncated) byte {
	if b := r.fetch(1, short); b != nil {
		return b[0]
	}
	return 0
}

// Tag reads the start of a value, with its Shared bit.
func (r *Reader) Tag() byte { return r.byte("EOF read where object expected") }

// SmallSize reads the size of a short string or a small tuple.
func (r *Reader) SmallSize() int { return int(r.byte("EOF read where not expected")) }

// Int32 reads what follows TagInt or TagRef.
func (r *Reader) Int32() int {
	b := r.Data
	if len(b) >= 4 {
		r.Data = b[4:]
	} else if b = r.Next(4); b == nil {
		return 0
	}
	return int(int32(binary.LittleEndian.Uint32(b)))
}

// Int64 reads what follows TagInt64.
func (r *Reader) Int64() int64 {
	if b := r.Next(8); b != nil {
		return int64(binary.LittleEndian.Uint64(b))
	}
	return 0
}

// Float reads a float in binary.
func (r *Reader) Float() float64 { return math.Float64frombits(uint64(r.Int64())) }

// Size reads the size of a string or container, which an error calls kind.
func (r *Reader) Size(kind string) int {
	n := r.Int32()
	if n < 0 {
		r.Fail(Damaged(kind + " size out of range"))
		return 0
	}
	return n
}

// BigInt reads what follows TagLong.
func (r *Reader) BigInt() *big.Int {
	signed := r.Int32()
	if signed == math.MinInt32 {
		r.Fail(Damaged("long size out of range"))
	}
	data := r.Next(2 * max(signed, -signed))
	words := make([]big.Word, len(data)/2*digitBits/bits.UintSize+2)
	for i := range len(data) / 2 {
		digit := big.Word(binary.LittleEndian.Uint16(data[2*i:]))
		if digit>>digitBits != 0 {
			r.Fail(Damaged("digit out of range in long"))
		} else if digit == 0 && 2*i+2 == len(data) {
			r.Fail(Damaged("unnormalized long data"))
		}
		word, shift := i*digitBits/bits.UintSize, i*digitBits%bits.UintSize
		words[word] |= digit << shift
		words[word+1] |= digit >> (bits.UintSize - shift)
	}
	n := new(big.Int).SetBits(words)
	if signed < 0 {
		n.Neg(n)
	}
	return n
}

// CodeParts reads the values inside a code object.
type CodeParts interface {
	Bytes() []byte
	// Tables reads the constants, which it keeps, and the two lists of names.
	Tables() (names, localNames []string)
	Name() string
}

// Code reads what follows TagCode, except that parts keeps the constants.
func (r *Reader) Code(parts CodeParts) bytecode.Code {
	c := bytecode.Code{
		ArgCount: r.Int32(), PosOnlyArgCount: r.Int32(), KwOnlyArgCount: r.Int32(),
		StackSize: r.Int32(), Flags: bytecode.Flags(r.Int32()), Code: parts.Bytes(),
	}
	c.Names, c.LocalsPlusNames = parts.Tables()
	c.LocalsPlusKinds = parts.Bytes()
	c.Filename, c.Name, c.QualName = parts.Name(), parts.Name(), parts.Name()
	c.FirstLine, c.LineTable, c.ExceptionTable = r.Int32(), parts.Bytes(), parts.Bytes()
	return c
}
