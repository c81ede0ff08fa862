package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/canon"
)

func newExplainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain URL [URL]",
		Short: "Show what each rule did to a URL, or why two URLs differ",
		Example: `  canonurl explain 'https://Example.com/Post/?utm_source=tw#top'
  canonurl explain http://example.com/a https://www.example.com/a`,
		Args: cobra.RangeArgs(1, 2),
	}
	rules := addRulesFlag(cmd)
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		urls := make([]explainedURL, len(args))
		for i, arg := range args {
			urls[i] = explainedURL{arg, rules.Explain(arg)}
		}
		var report interface{ print(io.Writer) } = urls[0]
		if len(urls) == 2 {
			report = compareURLs(urls[0], urls[1])
		}
		if *asJSON {
			return writeJSON(cmd.OutOrStdout(), report)
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		report.print(table)
		return table.Flush()
	}
	return cmd
}

type explainedURL struct {
	URL string `json:"url"`
	canon.Explanation
}

func (e explainedURL) print(w io.Writer) {
	fmt.Fprintf(w, "url\t%s\n", safeText(e.URL))
	for _, step := range e.Steps {
		fmt.Fprintf(w, "  %s\t%s\n", step.Rule, safeText(step.Detail))
	}
	if e.Key == "" {
		fmt.Fprintf(w, "no key\t%s\n", e.Reason)
	} else {
		fmt.Fprintf(w, "key\t%s\n", safeText(e.Key))
	}
}

type urlComparison struct {
	URLs        [2]explainedURL `json:"urls"`
	SamePage    bool            `json:"same_page"`
	Differences []keyDifference `json:"differences"`
}

// keyDifference is a part in which two keys differ; "" means that one lacks it.
type keyDifference struct {
	Part   string `json:"part"`
	First  string `json:"first"`
	Second string `json:"second"`
}

func compareURLs(a, b explainedURL) urlComparison {
	c := urlComparison{URLs: [2]explainedURL{a, b}, SamePage: a.Key != "" && a.Key == b.Key, Differences: []keyDifference{}}
	if c.SamePage || a.Key == "" || b.Key == "" {
		return c
	}
	for part := canon.Scheme; part <= canon.Fragment; part++ {
		first, _ := part.Of(a.Key)
		second, _ := part.Of(b.Key)
		if first == second {
			continue
		}
		if part == canon.Query {
			first, second = withoutSharedPairs(first, second)
		}
		c.Differences = append(c.Differences, keyDifference{part.String(), first, second})
	}
	if len(c.Differences) == 0 { // such as the user name, which is no Part
		c.Differences = append(c.Differences, keyDifference{"key", a.Key, b.Key})
	}
	return c
}

// withoutSharedPairs narrows two queries to the pairs that only one has, unless
// they differ in order alone.
func withoutSharedPairs(a, b string) (string, string) {
	only := func(query, other string) string {
		shared := strings.Split(other, "&")
		return strings.Join(slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool { return slices.Contains(shared, pair) }), "&")
	}
	if first, second := only(a, b), only(b, a); first != second {
		return first, second
	}
	return a, b
}

func (c urlComparison) print(w io.Writer) {
	for _, url := range c.URLs {
		url.print(w)
		fmt.Fprintln(w)
	}
	switch {
	case c.SamePage:
		fmt.Fprintln(w, "same page")
	case len(c.Differences) == 0:
		fmt.Fprintln(w, "never merged: text without a key equals nothing")
	default:
		fmt.Fprintln(w, "different pages")
	}
	for _, d := range c.Differences {
		fmt.Fprintf(w, "  %s\t%q and %q\n", d.Part, d.First, d.Second)
	}
}
