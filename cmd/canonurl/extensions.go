package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/sqlfunc"
)

// driverKey is the context's key for the sqlfunc.Driver that --load-extension has added to.
type driverKey struct{}

// driverFor returns the driver with which a verb opens every database.
func driverFor(ctx context.Context) sqlfunc.Driver {
	driver, _ := ctx.Value(driverKey{}).(sqlfunc.Driver)
	return driver
}

// withExtensionFlag gives --load-extension to verbs that open a database.
func withExtensionFlag(verbs ...*cobra.Command) []*cobra.Command {
	for _, verb := range verbs {
		verb.Flags().Func("load-extension", "load the SQLite extension in this `file`, for a database that needs it (repeatable)", func(path string) error {
			// Given a bare name, the system looks among its libraries and not in the current folder.
			if _, err := os.Stat(path); err == nil && filepath.Base(path) == path {
				path = "." + string(filepath.Separator) + path
			}
			driver := driverFor(verb.Context())
			driver.Extensions = append(driver.Extensions, path)
			verb.SetContext(context.WithValue(verb.Context(), driverKey{}, driver))
			return nil
		})
	}
	return verbs
}
