package canon

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Check compiles s and tests its examples. The error has a line for each that fails.
func (s Spec) Check() error {
	rules, err := s.Compile()
	if err != nil {
		return err
	}
	var failures []error
	for _, example := range s.examples() {
		if err := rules.checkExample(example); err != nil {
			failures = append(failures, fmt.Errorf("example %q: %w", example, err))
		}
	}
	return errors.Join(failures...)
}

func (s Spec) examples() []string {
	examples, pages := slices.Clone(s.Examples), slices.Clone(s.Pages)
	for _, name := range slices.Sorted(maps.Keys(s.Hosts)) {
		examples, pages = append(examples, s.Hosts[name].Examples...), append(pages, s.Hosts[name].Pages...)
	}
	for _, page := range pages {
		examples = append(examples, page.Examples...)
	}
	return examples
}

func (r *Rules) checkExample(example string) error {
	words := strings.Fields(example)
	if len(words) != 3 || !slices.Contains([]string{"->", "==", "!="}, words[1]) {
		return errors.New(`want "URL -> KEY", "URL == URL" or "URL != URL"`)
	}
	key, err := r.URL(words[0])
	if err != nil {
		return err
	}
	other, err := r.URL(words[2])
	if err != nil {
		return err
	}
	switch relation := words[1]; {
	case relation == "->" && key != words[2]:
		return fmt.Errorf("the key is %s", key)
	case relation == "!=" && key == other:
		return fmt.Errorf("both have the key %s", key)
	case relation != "!=" && key != other:
		return fmt.Errorf("the keys are %s and %s", key, other)
	}
	return nil
}
