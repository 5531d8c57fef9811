//go:build !linux

package main

func unmapImage() {}
