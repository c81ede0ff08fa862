// Package recipes shows canonurl in Go frameworks, as examples that run. It has its own go.mod, so that the
// frameworks stay out of users' builds.
package recipes
