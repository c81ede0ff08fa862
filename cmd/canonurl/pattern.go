package main

import "github.com/spf13/cobra"

func newPatternCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pattern [URL...]",
		Short: "Print the route of each URL, such as /posts/{id}",
		Long: `Print the pattern of each URL or path given, or of each line of standard input.
There is one line out for each line in, empty where the input has no pattern.`,
		Example: `  canonurl pattern 'https://example.com/posts/42?page=2'
  canonurl pattern --rules routes.json < requests.txt | sort | uniq -c`,
	}
	rules := addRulesFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return filterLines(cmd, args, rules.AppendPattern)
	}
	return cmd
}
