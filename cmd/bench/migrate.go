package main

import (
	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/cmd/bench/internal/scale"
)

func migrateCommand() *cobra.Command {
	var options scale.Options
	command := &cobra.Command{
		Use:   "migrate",
		Short: "Time a merging migration beside copying and indexing the same tables",
		Long: "Generates links, a fifth of them duplicates, and twice as many child rows.\n" +
			"The copy and the migration take turns on fresh files, and each one's best round counts.\n" +
			"Then it times the preview of a table of 1,000 feeds, in a file of its own and beside those tables.",
		Example: "  go run -tags sqlite_fts5 . migrate --links 1000000,10000000 --rounds 1",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return scale.Run(command.Context(), command.OutOrStdout(), options)
		},
	}
	command.Flags().IntSliceVar(&options.Links, "links", []int{1_000_000}, "sizes of the table of links, smallest first")
	command.Flags().IntVar(&options.Rounds, "rounds", 3, "rounds at each size")
	command.Flags().StringVar(&options.Keep, "keep", "first", "the keep policy, such as 'added_at DESC'")
	command.Flags().BoolVar(&options.IndexChildren, "index-children", false, "give the children's foreign key an index")
	return command
}
