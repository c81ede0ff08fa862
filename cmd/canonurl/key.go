package main

import (
	"bytes"
	"io"

	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/cmd/internal/hashset"
)

// urlCommands returns the verbs that need no database.
func urlCommands() []*cobra.Command {
	return []*cobra.Command{newKeyCommand(), newCleanCommand(), newExplainCommand(), newPatternCommand(), newRulesCommand()}
}

func newKeyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "key [URL...]",
		Short: "Print the key of each URL",
		Long: `Print the key of each URL given, or of each line of standard input.
There is one line out for each line in, empty where the input has no key.`,
		Example: `  canonurl key 'https://Example.com/Post/?utm_source=tw#top'
  canonurl key --unique --rules loose < links.txt`,
	}
	rules := addRulesFlag(cmd)
	unique := cmd.Flags().BoolP("unique", "u", false, "print each key only the first time, and no empty lines")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *unique {
			cmd.SetOut(&uniqueLines{out: cmd.OutOrStdout()})
		}
		return filterLines(cmd, args, rules.Append)
	}
	return cmd
}

// uniqueLines leaves out empty and repeated lines, remembering only their hashes.
type uniqueLines struct {
	out  io.Writer
	seen hashset.Set
	kept []byte
}

func (u *uniqueLines) Write(lines []byte) (int, error) {
	u.kept = u.kept[:0]
	for line := range bytes.Lines(lines) {
		if line[0] != '\n' && u.seen.Add(canon.HashKey(line)) {
			u.kept = append(u.kept, line...)
		}
	}
	_, err := u.out.Write(u.kept)
	return len(lines), err
}
