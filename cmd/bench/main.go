// Command bench measures canonurl's speed and accuracy beside its peers, and prints Markdown tables.
package main

import (
	"os"

	"github.com/spf13/cobra"
)

func main() {
	root := &cobra.Command{
		Use:               "bench",
		Short:             "Measure canonurl beside its peers",
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	// One verb a line.
	for _, verb := range []*cobra.Command{
		speedCommand(),
		keysCommand(),
		auditCommand(),
		patternsCommand(),
		migrateCommand(),
		renewCommand(),
	} {
		root.AddCommand(verb)
	}
	if root.Execute() != nil {
		os.Exit(1)
	}
}
