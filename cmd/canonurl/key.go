package main

import (
	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/canon"
)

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
			return filterLines(cmd, args, firstOnly(rules.Append))
		}
		return filterLines(cmd, args, rules.Append)
	}
	return cmd
}

// firstOnly omits repeated and missing keys, remembering only their hashes.
func firstOnly(key appendFunc) appendFunc {
	seen := map[[16]byte]struct{}{}
	return func(dst []byte, raw string) ([]byte, error) {
		out, err := key(dst, raw)
		if err != nil {
			return dst, errOmit
		}
		before := len(seen)
		if seen[canon.HashKey(out[len(dst):])] = struct{}{}; len(seen) == before {
			return dst, errOmit
		}
		return out, nil
	}
}
