package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/canon"
)

// rulesFlag is the value of --rules.
type rulesFlag struct {
	*canon.Rules // the default profile unless Given
	Given        bool
}

func addRulesFlag(cmd *cobra.Command) *rulesFlag {
	rules, _ := canon.ParseRules("")
	flag := &rulesFlag{Rules: rules}
	cmd.Flags().Var(rulesValue{flag}, "rules", "strict, default, loose, a JSON object, or a file that holds one")
	_ = cmd.RegisterFlagCompletionFunc("rules", cobra.FixedCompletions([]string{"strict", "default", "loose"}, cobra.ShellCompDirectiveDefault))
	return flag
}

type rulesValue struct{ flag *rulesFlag }

func (rulesValue) Type() string   { return "rules" }
func (rulesValue) String() string { return "" }

func (v rulesValue) Set(spec string) error {
	rules, err := canon.ParseRules(spec)
	if err != nil && !strings.HasPrefix(strings.TrimSpace(spec), "{") {
		text, readErr := os.ReadFile(strings.TrimPrefix(spec, "@"))
		if readErr != nil {
			return fmt.Errorf("%w; as a file: %w", err, readErr)
		}
		// An empty file is more likely a failed "routes > FILE" than a wish for the default.
		if spec = strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff")); spec == "" {
			return errors.New("the file is empty")
		}
		rules, err = canon.ParseRules(spec)
	}
	if err == nil {
		*v.flag = rulesFlag{Rules: rules, Given: true}
	}
	return err
}

func addJSONFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print JSON")
}
