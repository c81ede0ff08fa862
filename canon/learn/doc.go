// Package learn reads many URLs and writes rules for package canon. No list knows a user's own sites,
// but their links and logs hold the evidence.
//
// A [RouteLearner] finds routes such as example.com/users/{name}, which make patterns group URLs that hold names.
// [OpenAPIRoutes] reads them from an API's description instead.
//
// A [Suggester] finds the parameters and aliases that never change a page, which make keys merge more duplicates.
// It needs, beside each URL, a value that is equal for equal pages, such as a hash of the content.
//
// Both take URLs one at a time in bounded memory, and their results go into a [canon.Spec]. Read the rules before
// relying on them, and then keep them fixed: keys and patterns themselves never learn.
package learn
