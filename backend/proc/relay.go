package proc

import (
	"errors"
	"io"
	"os"
	"reflect"
	"sync/atomic"
	"time"
)

// pipeDelay bounds the wait for output from a daemon that inherited a finished command's pipes, as a
// persistent ssh connection does.
var pipeDelay = 2 * time.Second

// relay copies a command's output to a writer. os/exec would do that, but its WaitDelay also counts the
// time that the writer takes, and so cuts off the output for a slow one.
type relay struct {
	read, write *os.File
	reading     atomic.Bool
	done        chan error
}

// relayOutput swaps each of the command's writers that is not a file for a pipe.
func (c *Cmd) relayOutput() error {
	shared := reflect.ValueOf(&c.Stdout).Elem().Comparable() && c.Stdout == c.Stderr
	for _, output := range []*io.Writer{&c.Stdout, &c.Stderr} {
		if _, isFile := (*output).(*os.File); isFile || *output == nil {
			continue
		}
		read, write, err := os.Pipe()
		if err != nil {
			return err
		}
		r := &relay{read: read, write: write, done: make(chan error, 1)}
		go r.copyTo(*output)
		c.relays, *output = append(c.relays, r), write
		if shared {
			c.Stderr = write
		}
	}
	return nil
}

func (r *relay) copyTo(w io.Writer) {
	_, err := io.Copy(w, r)
	_ = r.read.Close()
	r.done <- err
}

func (r *relay) Read(data []byte) (int, error) {
	r.reading.Store(true)
	defer r.reading.Store(false)
	return r.read.Read(data)
}

// wait returns the writer's error, once the output has ended or has kept the relay waiting for pipeDelay.
func (r *relay) wait() error {
	for left := pipeDelay; left > 0; {
		select {
		case err := <-r.done:
			return err
		case <-time.After(pollEvery):
			if r.reading.Load() {
				left -= pollEvery
			}
		}
	}
	_ = r.read.Close()
	if err := <-r.done; !errors.Is(err, os.ErrClosed) {
		return err
	}
	return nil
}
