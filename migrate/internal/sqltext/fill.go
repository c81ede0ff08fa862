package sqltext

import (
	"fmt"
	"regexp"
	"strings"
)

// With holds the parts of a template by name. They are SQL already: nothing is quoted.
type With map[string]any

var placeholder = regexp.MustCompile(`\{\w+\}`)

// Fill replaces each {name} in a template with its part. It panics if there is none, which is a bug in the caller.
func Fill(template string, parts With) string {
	return placeholder.ReplaceAllStringFunc(template, func(name string) string {
		part, ok := parts[strings.Trim(name, "{}")]
		if !ok {
			panic("sqltext: nothing to put for " + name + " in " + template)
		}
		return fmt.Sprint(part)
	})
}

// All joins conditions with AND. It nests long lists, since SQLite limits an expression's depth to 1,000.
func All(conditions ...string) string {
	switch n := len(conditions); {
	case n == 0:
		return "1"
	case n > 100:
		return "(" + All(conditions[:n/2]...) + ") AND (" + All(conditions[n/2:]...) + ")"
	}
	return strings.Join(conditions, " AND ")
}

// Each formats each item.
func Each[T any](items []T, format func(i int, item T) string) []string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = format(i, item)
	}
	return parts
}
