// Command browser sets a stage for a browser test. It prints one line of JSON with the address of the
// app, then answers each scene command on stdin with one line, and clears everything away when stdin
// ends. frontend/e2e/stage.ts is its client.
//
// With the argument "binary" it only builds switchboard and prints its path.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"switchboard/backend/testkit/fakeslack"
	"switchboard/backend/testkit/stage"
)

func main() {
	run := play
	if slices.Equal(os.Args[1:], []string{"binary"}) {
		run = printBinary
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func printBinary() error {
	path, err := stage.Binary()
	if err == nil {
		_, err = fmt.Fprintln(os.Stdout, path)
	}
	return err
}

type reply struct {
	Result any    `json:"result,omitempty"`
	Error  string `json:"error,omitempty"`
}

func play() (err error) {
	dir, err := os.MkdirTemp("", "stage")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	s, err := stage.New(dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	slack := fakeslack.New()
	defer func() { err = errors.Join(err, slack.Close()) }()
	s.Setenv(slack.Env()...)
	if err := s.Serve("--listen", "127.0.0.1:0"); err != nil {
		return err
	}

	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	in.DisallowUnknownFields()
	scene := newScene(s)
	answer := reply{Result: map[string]string{"url": s.URL, "checkout": s.Checkout, "dir": s.Sandbox.Dir, "slack": slack.Address}}
	for {
		if err := out.Encode(answer); err != nil {
			return err
		}
		var next command
		if err := in.Decode(&next); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		result, err := scene.do(next)
		if answer = (reply{Result: result}); err != nil {
			answer.Error = err.Error()
		}
	}
}
