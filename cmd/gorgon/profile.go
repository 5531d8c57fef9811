package main

import (
	"os"
	"runtime"
	"runtime/pprof"
)

// allocationSampleBytes is fine enough to show what start-up allocates.
const allocationSampleBytes = 8 << 10

// startProfiles starts the Go profiles that the environment asks for.
func startProfiles() (stop func()) {
	if file := createProfile("GORGON_CPUPROFILE"); file != nil {
		exitOn(pprof.StartCPUProfile(file))
	}
	allocations := createProfile("GORGON_MEMPROFILE")
	if allocations == nil {
		runtime.MemProfileRate = 0
		return pprof.StopCPUProfile
	}
	runtime.MemProfileRate = allocationSampleBytes
	return func() {
		pprof.StopCPUProfile()
		runtime.GC() // the profile is as of the last collection
		exitOn(pprof.Lookup("allocs").WriteTo(allocations, 0))
	}
}

// createProfile creates the file that a variable names, or returns nil if it is unset.
func createProfile(variable string) *os.File {
	path := os.Getenv(variable)
	if path == "" {
		return nil
	}
	file, err := os.Create(path)
	exitOn(err)
	return file
}
