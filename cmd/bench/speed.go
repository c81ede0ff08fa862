package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/cmd/bench/internal/speed"
)

func speedCommand() *cobra.Command {
	var options speed.Options
	command := &cobra.Command{
		Use:   "speed [CORPUS...]",
		Short: "Time every interface beside the usual Go recipe and the peers",
		Long: "Times every interface on files of one URL a line. With none, it takes the four public corpora in\n" +
			"the folder named by CANONURL_DATA, or generated links if that is not set.\n" +
			"Contenders take turns, and each one's best round counts.\n\nSections: " + strings.Join(speed.SectionNames(), ", "),
		Example: "  go run -tags sqlite_fts5 . speed --only go,sql --shapes=false links.txt",
		RunE: func(command *cobra.Command, files []string) error {
			return speed.Run(command.OutOrStdout(), files, options)
		},
	}
	flags := command.Flags()
	flags.StringSliceVar(&options.Only, "only", nil, "sections to run (default all)")
	flags.IntVar(&options.Rounds, "rounds", 15, "rounds for each contender; a fifth of that in the sections that use --links")
	flags.IntVar(&options.URLs, "urls", 100_000, "size of the generated corpus")
	flags.IntVar(&options.Links, "links", 1_000_000, "links that the commands get; each corpus is cut or stretched to it")
	flags.BoolVar(&options.Shapes, "shapes", true, "also time tracker-heavy, non-ASCII, 2 KB and wrapped URLs")
	return command
}
