package main

import (
	"errors"
	"fmt"
	"maps"

	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/canon"
)

func newRulesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rules HOST... | --check RULES",
		Short: "Print the built-in rules for a host, ready to edit",
		Long: `Print what is built in for each host, or for the host of each URL, as rules to edit and to pass back with --rules.
They take the place of the built-in ones. The trackers that go on every host are not printed, and still apply.`,
		Example: `  canonurl rules youtube.com > rules.json
  canonurl rules --check rules.json
  canonurl key --rules rules.json 'https://youtu.be/AAAAbbbb111?t=90'`,
	}
	check := cmd.Flags().String("check", "", "test the examples in these `rules`, a JSON object or a file, and print their normal form")
	cmd.Args = func(_ *cobra.Command, hosts []string) error {
		if (len(hosts) > 0) == (*check != "") {
			return errors.New("name a host, or else give --check")
		}
		return nil
	}
	cmd.RunE = func(cmd *cobra.Command, hosts []string) error {
		if *check != "" {
			return checkRules(cmd, *check)
		}
		return printBuiltinRules(cmd, hosts)
	}
	return cmd
}

func printBuiltinRules(cmd *cobra.Command, hosts []string) error {
	all := canon.Spec{Hosts: map[string]canon.HostSpec{}}
	for _, host := range hosts {
		spec, err := canon.Builtin(host)
		if err != nil {
			return err
		}
		for name, entry := range spec.Hosts {
			if !entry.Replace {
				fmt.Fprintf(cmd.ErrOrStderr(), "canonurl: nothing is built in for %s, so its entry is empty\n", name)
			}
		}
		maps.Copy(all.Hosts, spec.Hosts)
	}
	return writeJSON(cmd.OutOrStdout(), all)
}

func checkRules(cmd *cobra.Command, textOrFile string) error {
	spec, rules, err := readRules(textOrFile)
	if err != nil {
		return err
	}
	if err := spec.Check(); err != nil {
		return err
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), safeText(rules.String()))
	return err
}
