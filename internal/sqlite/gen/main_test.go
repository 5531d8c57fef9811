package main

import (
	"bytes"
	"os"
	"testing"
)

func TestConstantsAreCurrent(t *testing.T) {
	want, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile("../" + fileName); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s is stale: run go generate ./internal/sqlite (%v)", fileName, err)
	}
}
