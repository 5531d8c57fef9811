//go:build !linux

package main

func preferHugePages(_, _ int) {}
