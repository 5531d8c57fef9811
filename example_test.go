package gorgon_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"log"
	"os"
	"testing/fstest"
	"time"

	"github.com/gorgon-py/gorgon"
)

func must[T any](v T, err error) T {
	succeed(err)
	return v
}

func succeed(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	ctx := context.Background()
	rt := must(gorgon.New(gorgon.Config{MaxMemory: 256 << 20}))
	defer func() { succeed(rt.Close()) }()

	succeed(rt.Set("double", func(n int) int { return 2 * n }))
	succeed(rt.Exec(ctx, "def f(x): return double(x) + 1"))
	fmt.Println(gorgon.Call[int](ctx, rt, "f", 20))
	// Output: 41 <nil>
}

func Example_timeout() {
	rt := must(gorgon.New(gorgon.Config{}))
	defer func() { succeed(rt.Close()) }()

	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Millisecond)
	defer cancel()
	fmt.Println(rt.Exec(ctx, "while True: pass"))
	fmt.Println(gorgon.Eval[int](context.Background(), rt, "6 * 7"))
	// Output:
	// context deadline exceeded
	// 42 <nil>
}

func ExampleConfig() {
	scripts := fstest.MapFS{"greeting.py": {Data: []byte("import os\nprint('hello,', os.environ['USER'])")}}
	rt := must(gorgon.New(gorgon.Config{
		Stdout: os.Stdout,
		Env:    []string{"USER=guest"},
		Mounts: []gorgon.Mount{{At: "/scripts", FS: scripts}},
		Path:   []string{"/scripts"},
	}))
	defer func() { succeed(rt.Close()) }()

	fmt.Println(rt.Exec(context.Background(), "import greeting\nopen('/scripts/new', 'w')"))
	// Output:
	// hello, guest
	// OSError: [Errno 30] Read-only file system: '/scripts/new'
}

func ExampleRuntime_Import() {
	ctx := context.Background()
	rt := must(gorgon.New(gorgon.Config{}))
	defer func() { succeed(rt.Close()) }()

	textwrap := must(rt.Import(ctx, "textwrap"))
	fmt.Printf("%q\n", must(gorgon.Call[[]string](ctx, textwrap, "wrap", "one two three", gorgon.Kwargs{"width": 8})))
	// Output: ["one two" "three"]
}

type Account struct {
	Owner   string
	Balance int
}

func (a *Account) Deposit(amount int) error {
	if amount <= 0 {
		return &gorgon.Error{Type: "ValueError", Message: "the amount must be positive"}
	}
	a.Balance += amount
	return nil
}

func ExampleRuntime_Define() {
	rt := must(gorgon.New(gorgon.Config{Stdout: os.Stdout}))
	defer func() { succeed(rt.Close()) }()

	succeed(rt.Define("bank", map[string]any{
		"Account": gorgon.Class(func(owner string) *Account { return &Account{Owner: owner} }),
	}))
	succeed(rt.Exec(context.Background(), `
from bank import Account
account = Account("savings")
account.deposit(5)
try:
    account.deposit(-1)
except ValueError as error:
    print(account, error)
`))
	// Output: Account(owner='savings', balance=5) the amount must be positive
}

func ExampleRun() {
	rt := must(gorgon.New(gorgon.Config{}))
	defer func() { succeed(rt.Close()) }()

	rule := must(rt.Compile("rule", "account.balance >= price"))
	for _, price := range []int{5, 50} {
		fmt.Println(gorgon.Run[bool](context.Background(), rule, map[string]any{"account": Account{Balance: 10}, "price": price}))
	}
	// Output:
	// true <nil>
	// false <nil>
}

func ExampleGet() {
	ctx := context.Background()
	rt := must(gorgon.New(gorgon.Config{}))
	defer func() { succeed(rt.Close()) }()

	succeed(rt.Exec(ctx, "def squares(n): return (i * i for i in range(n))"))
	squares := must(gorgon.Get[func(context.Context, int) (iter.Seq2[int, error], error)](ctx, rt, "squares"))
	for n, err := range must(squares(ctx, 3)) {
		fmt.Println(n, err)
	}
	// Output:
	// 0 <nil>
	// 1 <nil>
	// 4 <nil>
}

func ExampleError() {
	rt := must(gorgon.New(gorgon.Config{}))
	defer func() { succeed(rt.Close()) }()

	err := rt.Exec(context.Background(), "{}['key']")
	fmt.Println(errors.Is(err, &gorgon.Error{Type: "LookupError"}))
	if e, ok := errors.AsType[*gorgon.Error](err); ok {
		fmt.Print(e.Traceback)
	}
	// Output:
	// true
	// Traceback (most recent call last):
	//   File "<string>", line 1, in <module>
	// KeyError: 'key'
}
