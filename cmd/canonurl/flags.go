package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/canonurl/canonurl/canon"
)

// rulesFlag is the value of --rules.
type rulesFlag struct {
	*canon.Rules // the default profile unless Given
	Given        bool
}

func addRulesFlag(cmd *cobra.Command) *rulesFlag {
	flag := &rulesFlag{Rules: canon.Default()}
	cmd.Flags().Var(rulesValue{flag}, "rules", "strict, default, loose, a JSON object, or a file that holds one")
	_ = cmd.RegisterFlagCompletionFunc("rules", cobra.FixedCompletions([]string{"strict", "default", "loose"}, cobra.ShellCompDirectiveDefault))
	return flag
}

type rulesValue struct{ flag *rulesFlag }

func (rulesValue) Type() string   { return "rules" }
func (rulesValue) String() string { return "" }

func (v rulesValue) Set(textOrFile string) error {
	_, rules, err := readRules(textOrFile)
	if err != nil {
		return err
	}
	*v.flag = rulesFlag{Rules: rules, Given: true}
	return nil
}

// readRules reads a profile's name, a JSON object, or the name of a file that holds either.
func readRules(textOrFile string) (canon.Spec, *canon.Rules, error) {
	spec, rules, err := compileRules(textOrFile)
	if err == nil || strings.HasPrefix(strings.TrimSpace(textOrFile), "{") {
		return spec, rules, err
	}
	data, readErr := os.ReadFile(strings.TrimPrefix(textOrFile, "@"))
	if readErr != nil {
		return spec, nil, fmt.Errorf("%w; as a file: %w", err, readErr)
	}
	// Windows PowerShell writes UTF-16 for "canonurl rules HOST > FILE".
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
		return spec, nil, err
	}
	if len(bytes.TrimSpace(data)) == 0 { // more likely a failed "routes > FILE" than a request for the default
		return spec, nil, errors.New("the file is empty")
	}
	return compileRules(string(data))
}

func compileRules(text string) (canon.Spec, *canon.Rules, error) {
	spec, err := canon.ParseSpec(text)
	if err != nil {
		return spec, nil, err
	}
	rules, err := spec.Compile()
	return spec, rules, err
}

func addJSONFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print JSON")
}
