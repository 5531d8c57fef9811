package tests

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"slices"
	"testing"

	"github.com/anishathalye/porcupine"
)

// A call is one operation in a history that testdata/histories.py has recorded.
type call struct {
	Client     int
	Name       string
	A, B       int
	Start, End int64
	Result     []int // failed if the operation raised
}

var failed = []int{-1}

// A model applies a call to a container's contents, which it may change, as one thread would.
type model func(state []int, c call) (next, result []int)

func sequenceModel(items []int, c call) (next, result []int) {
	switch c.Name {
	case "append":
		return append(items, c.A), nil
	case "extend":
		return append(items, c.A, c.B), nil
	case "prepend":
		return slices.Insert(items, 0, c.A), nil
	case "remove":
		return without(items, c.A)
	case "clear":
		return nil, nil
	case "sort":
		slices.Sort(items)
		return items, nil
	case "reverse":
		slices.Reverse(items)
		return items, nil
	case "snapshot":
		return items, items
	case "length":
		return items, []int{len(items)}
	}
	switch last := len(items) - 1; {
	case last < 0:
		return items, failed
	case c.Name == "pop":
		return items[:last], items[last:]
	case c.Name == "pop first":
		return items[1:], items[:1]
	case c.Name == "store first":
		items[0] = c.A
		return items, nil
	}
	return items, items[:1]
}

func without(items []int, item int) (next, result []int) {
	if i := slices.Index(items, item); i >= 0 {
		return slices.Delete(items, i, i+1), nil
	}
	return items, failed
}

// dictModel's state is each key followed by its value, in order of insertion.
func dictModel(entries []int, c call) (next, result []int) {
	at := 0
	for at < len(entries) && entries[at] != c.A {
		at += 2
	}
	switch missing := at == len(entries); {
	case c.Name == "clear":
		return nil, nil
	case c.Name == "snapshot":
		return entries, entries
	case c.Name == "popitem" && len(entries) > 0:
		return entries[:len(entries)-2], entries[len(entries)-2:]
	case c.Name == "store" || c.Name == "update":
		return slices.Replace(entries, at, min(at+2, len(entries)), c.A, c.B), nil
	case c.Name == "setdefault" && missing:
		return append(entries, c.A, c.B), []int{c.B}
	case missing:
		return entries, failed
	}
	if result = []int{entries[at+1]}; c.Name == "pop" {
		entries = slices.Delete(entries, at, at+2)
	}
	return entries, result
}

// setModel's state is in ascending order.
func setModel(keys []int, c call) (next, result []int) {
	at, found := slices.BinarySearch(keys, c.A)
	switch {
	case c.Name == "clear":
		return nil, nil
	case c.Name == "snapshot":
		return keys, keys
	case c.Name == "has" && found:
		return keys, []int{1}
	case c.Name == "has":
		return keys, []int{0}
	case c.Name == "pop" && len(keys) == 0:
		return keys, failed
	case c.Name == "pop": // any key may come out
		if keys, result = without(keys, c.Result[0]); result == nil {
			return keys, c.Result
		}
		return keys, nil
	case c.Name == "remove", c.Name == "toggle" && found:
		return without(keys, c.A)
	case found:
		return keys, nil
	}
	return slices.Insert(keys, at, c.A), nil
}

func (m model) admits(history []call) bool {
	operations := make([]porcupine.Operation, len(history))
	for i, c := range history {
		operations[i] = porcupine.Operation{ClientId: c.Client, Input: c, Call: c.Start, Return: c.End}
	}
	return porcupine.CheckOperations(porcupine.Model{
		Init:  func() any { return []int(nil) },
		Equal: func(a, b any) bool { return slices.Equal(a.([]int), b.([]int)) },
		Step: func(state, input, _ any) (bool, any) {
			next, result := m(slices.Clone(state.([]int)), input.(call))
			return slices.Equal(result, input.(call).Result), next
		},
	}, operations)
}

func recordHistories(t *testing.T, kind string) (histories [][]call) {
	cmd := exec.CommandContext(t.Context(), gorgonPath(t), "-P", "testdata/histories.py", kind)
	cmd.Env = append(environment(), "PYTHONPATH=.", "PYTHONPYCACHEPREFIX="+scratch)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	for lines := json.NewDecoder(bytes.NewReader(output)); err == nil && lines.More(); {
		var history []call
		err = lines.Decode(&history)
		histories = append(histories, history)
	}
	if err != nil || len(histories) == 0 {
		t.Fatalf("no histories: %v\n%s", err, &stderr)
	}
	return histories
}

func TestContainersAreLinearizable(t *testing.T) {
	for kind, m := range map[string]model{"list": sequenceModel, "deque": sequenceModel, "dict": dictModel, "set": setModel} {
		t.Run(kind, func(t *testing.T) {
			for i, history := range recordHistories(t, kind) {
				if !m.admits(history) {
					t.Errorf("no order of the calls explains history %d: %+v", i, history)
				}
			}
		})
	}
}

func TestAnItemPoppedTwiceIsNotLinearizable(t *testing.T) {
	history := []call{
		{Client: 0, Name: "append", A: 7, Start: 0, End: 1},
		{Client: 0, Name: "pop", Start: 2, End: 5, Result: []int{7}},
		{Client: 1, Name: "pop", Start: 3, End: 4, Result: []int{7}},
	}
	if model(sequenceModel).admits(history) {
		t.Error("the history was admitted")
	}
}
