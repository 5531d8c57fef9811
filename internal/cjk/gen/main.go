// Command gen rewrites the tables of package cjk by asking CPython.
package main

import (
	"log"
	"os"

	"github.com/gorgon-py/gorgon/internal/oracle"
)

func main() {
	cmd, err := oracle.Command("gen/tables.py", "tables")
	if err != nil {
		log.Fatal(err)
	}
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
}
