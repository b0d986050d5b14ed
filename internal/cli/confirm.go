package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// changing gives --yes to a command that changes something. Those that never ask take it too,
// so that a script need not know which do.
func (a *app) changing(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVarP(&a.yes, "yes", "y", false, "go ahead without asking")
	return cmd
}

// confirm shows what a command is about to destroy or rewrite, and fails unless the user agrees.
func (a *app) confirm(ctx context.Context, harm string) error {
	a.note(harm)
	if a.yes {
		return nil
	}
	const remedy = "add --yes to go ahead without being asked"
	if !isTerminal(a.stdin) {
		return &usageError{"nothing was done: there is no terminal to ask on", remedy}
	}
	fmt.Fprint(a.stderr, "Go ahead? [y/N] ")
	answer, err := a.readLine(ctx)
	if !strings.HasSuffix(answer, "\n") {
		a.note("")
	}
	if err != nil {
		return err
	}
	switch strings.ToLower(strings.TrimSpace(answer)) {
	case "y", "yes":
		return nil
	default:
		return errors.New("nothing was done\n  answer y, or " + remedy)
	}
}

// readLine returns what the user types, up to the end of the line or of the input.
func (a *app) readLine(ctx context.Context) (string, error) {
	// A read of a terminal cannot be cancelled. After an interrupt, this one ends with the process.
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(a.stdin).ReadString('\n')
		typed <- line
	}()
	select {
	case line := <-typed:
		return line, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
