// Package proc starts the engine's child processes. None of them outlives the engine, and ending one
// ends its whole tree, including children that have left its session or lost their parent.
package proc

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os/exec"
	"runtime"
)

// Cmd is an exec.Cmd whose context ends its whole tree, politely and then by force. It has no terminal
// to prompt on and opens no console window. Run it through the methods of Cmd, not of the embedded
// command, and leave SysProcAttr and Cancel as they are.
type Cmd struct {
	*exec.Cmd
	// Contained also ends whatever the command leaves behind when it exits by itself or crashes.
	// Without it, daemons such as git's credential cache live on.
	Contained bool

	lowly   bool
	tree    *tree
	relays  []*relay
	started chan struct{}
	waited  chan struct{}
}

// Command is exec.CommandContext for a Cmd.
func Command(ctx context.Context, name string, args ...string) *Cmd {
	c := &Cmd{Cmd: exec.CommandContext(ctx, name, args...), lowly: ctx.Value(backgroundKey{}) == true}
	c.SysProcAttr, c.ExtraFiles = attributes(), closedFiles()
	c.WaitDelay = pipeDelay
	c.Cancel = func() error {
		<-c.started
		if c.tree != nil {
			c.tree.end()
		}
		return nil
	}
	return c
}

// Start starts the command. The caller must call Wait if it succeeds.
func (c *Cmd) Start() error {
	if c.started != nil {
		return errors.New("proc: already started")
	}
	c.started, c.waited = make(chan struct{}), make(chan struct{})
	// The name is what is unique, so that a tree inside another one keeps both marks.
	marker := "SWITCHBOARD_TREE_" + rand.Text() + "=1"
	c.Env = append(c.Environ(), marker)

	result := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the thread that forked ends, and Go ends a thread
		// whenever a goroutine exits while locked to it. Holding this one keeps others off it.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := c.startRelayed()
		if err == nil && c.lowly {
			lower(c.Process.Pid)
		}
		result <- err
		if err == nil {
			<-c.waited
		}
	}()
	err := <-result
	if err == nil {
		c.tree, err = supervise(c.Process.Pid, marker)
	}
	close(c.started)
	if err != nil && c.Process != nil {
		_ = c.Process.Kill()
		_ = c.Cmd.Wait()
		close(c.waited)
	}
	if err != nil {
		// The caller may read its buffers at once, so nothing may still be copying into them.
		for _, r := range c.relays {
			_ = r.wait()
		}
	}
	return err
}

func (c *Cmd) startRelayed() error {
	stdout, stderr := c.Stdout, c.Stderr
	defer func() {
		c.Stdout, c.Stderr = stdout, stderr
		for _, r := range c.relays {
			_ = r.write.Close()
		}
	}()
	if err := c.relayOutput(); err != nil {
		return err
	}
	return c.Cmd.Start()
}

// Identity names the started process.
func (c *Cmd) Identity() Identity { return c.tree.leader }

// Wait waits for the command to exit. If it was cancelled or is Contained, its tree is gone too.
func (c *Cmd) Wait() error {
	if c.tree == nil || c.ProcessState != nil {
		return errors.New("proc: not running")
	}
	err := c.Cmd.Wait()
	if c.Contained {
		c.tree.end()
	}
	c.tree.release()
	close(c.waited)
	if errors.Is(err, exec.ErrWaitDelay) {
		// Only input was left, which the command did not want.
		err = nil
	}
	for _, r := range c.relays {
		err = cmp.Or(err, r.wait())
	}
	return err
}

// Run starts the command and waits for it.
func (c *Cmd) Run() error {
	if err := c.Start(); err != nil {
		return err
	}
	return c.Wait()
}

// Output runs the command and returns its standard output. Unless Stderr is set, an *exec.ExitError
// carries the standard error.
func (c *Cmd) Output() ([]byte, error) {
	var stdout, stderr bytes.Buffer
	c.Stdout = &stdout
	if c.Stderr == nil {
		c.Stderr = &stderr
	}
	err := c.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		exit.Stderr = stderr.Bytes()
	}
	return stdout.Bytes(), err
}

// CombinedOutput runs the command and returns both of its outputs, interleaved.
func (c *Cmd) CombinedOutput() ([]byte, error) {
	var output bytes.Buffer
	c.Stdout, c.Stderr = &output, &output
	err := c.Run()
	return output.Bytes(), err
}
