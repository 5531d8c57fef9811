package main

import (
	"os"
	"testing"
)

func TestRegistryIsCurrent(t *testing.T) {
	want, err := registry("..")
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile("../registry.go"); string(got) != want {
		t.Error("registry.go is stale; run go generate ./internal/interp")
	}
}
