// Command rules is an HTTP server whose rules are Python. Each request is judged
// by decide in rules.py, in parallel with the others and within a time limit.
//
//	go run ./examples/rules -listen localhost:8080
//	curl 'localhost:8080/orders?quantity=12'
package main

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"time"

	"github.com/gorgon-py/gorgon"
)

//go:embed rules.py
var rules string

type request struct {
	Method, Path string
	Query        map[string][]string
}

type verdict struct {
	Status int
	Body   string
}

type server struct {
	python  *gorgon.Runtime
	timeout time.Duration
}

func (s server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), s.timeout)
	defer cancel()
	v, err := gorgon.Call[verdict](ctx, s.python, "decide", request{r.Method, r.URL.Path, r.URL.Query()})
	if errors.Is(err, context.DeadlineExceeded) {
		v = verdict{http.StatusServiceUnavailable, "the rules took too long"}
	} else if err != nil {
		log.Print(err)
		v = verdict{http.StatusInternalServerError, "the rules failed"}
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.WriteHeader(v.Status)
	_, _ = fmt.Fprintln(w, v.Body) // the client may have gone
}

func main() {
	address := flag.String("listen", "localhost:8080", "the address to listen on")
	timeout := flag.Duration("timeout", time.Second, "how long the rules may take for one request")
	flag.Parse()
	if err := serve(*address, *timeout); err != nil {
		log.Fatal(err)
	}
}

func serve(address string, timeout time.Duration) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	python, err := gorgon.New(gorgon.Config{Stderr: os.Stderr, MaxMemory: 64 << 20})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, python.Close()) }()
	prices := map[string]int{"widget": 250, "gadget": 1200}
	if err := python.Define("shop", map[string]any{"price": func(item string) int { return prices[item] }}); err != nil {
		return err
	}
	if err := python.Exec(ctx, rules); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	fmt.Printf("listening on http://%s\n", listener.Addr())
	web := &http.Server{Handler: server{python, timeout}, ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { _ = web.Close() }) // Serve reports the end
	if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
