package canon

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
	"github.com/canonurl/canonurl/canon/internal/sites"
)

//go:embed sites/*.json
var siteFiles embed.FS

// builtin is the knowledge in siteFiles. A fault in them is a panic, which any test of this package shows.
var builtin = must(loadBuiltin())

type knowledge struct {
	general sites.Site
	hosts   *sites.Index
	entries map[string]string // the JSON of each host's entry, by its name
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Errorf("canon/sites: %w", err))
	}
	return value
}

// Decoding every entry would double the start-up time of the command. So a file of hosts has a fixed layout,
// in which the entries can be found without decoding them, and each is compiled when a URL first needs it.
const (
	hostsStart = "\n  \"hosts\": {"
	entryStart = "\n    \""
	hostsEnd   = "\n  }"
)

func loadBuiltin() (*knowledge, error) {
	files, err := fs.Glob(siteFiles, "sites/*")
	if err != nil {
		return nil, err
	}
	known := &knowledge{entries: map[string]string{}}
	var general Spec
	hosts := make([]sites.Host, 0, 4096)
	for _, file := range files {
		data, err := siteFiles.ReadFile(file)
		if err != nil {
			return nil, err
		}
		if _, entries, hasHosts := strings.Cut(ascii.View(data), hostsStart); hasHosts {
			hosts, err = known.appendEntries(hosts, entries)
		} else {
			err = decodeJSON(ascii.View(data), &general)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	if known.general, err = general.compileGeneral(); err != nil {
		return nil, err
	}
	known.hosts, err = sites.NewIndex(hosts)
	return known, err
}

func (b *knowledge) appendEntries(hosts []sites.Host, entries string) (_ []sites.Host, err error) {
	entries = entries[:max(strings.LastIndex(entries, hostsEnd), 0)]
	for entry := range strings.SplitSeq(strings.TrimPrefix(entries, entryStart), entryStart) {
		name, text, _ := strings.Cut(strings.TrimRight(entry, ",\r\n"), `":`)
		b.entries[name] = text
		compile := func() *sites.Site {
			spec := b.spec(name)
			site := must(spec.compile())
			return &site
		}
		names := HostSpec{Also: stringsOf(text, `"also":`), Aliases: stringsOf(text, `"aliases":`), Exact: true, WWW: true}
		start := len(hosts)
		if hosts, err = names.appendHosts(hosts, &sites.Entry{Name: name, Compile: compile}); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		keepsPaths := !strings.Contains(text, `"to"`) && !strings.Contains(text, `"target"`)
		for i := start; i < len(hosts); i++ {
			hosts[i].KeepsPaths = keepsPaths
		}
	}
	return hosts, nil
}

// stringsOf returns the array of strings that follows field in JSON text. The strings must hold no escapes and no "]".
func stringsOf(text, field string) (list []string) {
	_, text, _ = strings.Cut(text, field)
	for text = before(text, ']'); ; {
		_, rest, found := strings.Cut(text, `"`)
		if !found {
			return list
		}
		var item string
		item, text, _ = strings.Cut(rest, `"`)
		list = append(list, item)
	}
}

// spec decodes an entry, and adds what the files leave out because it holds for all.
func (b *knowledge) spec(name string) HostSpec {
	spec := HostSpec{Exact: true, HTTPS: true, WWW: true}
	err := decodeJSON(b.entries[name], &spec)
	return must(spec, err)
}

// isTracker reports whether the built-in lists drop a parameter on every host.
func isTracker(name, value string) bool {
	return builtin.general.Judge(sites.HintOf(name), name, value) == sites.Drop
}

// Builtin returns what is built in for a host, or for the host of a URL, as one entry that replaces it.
// Compiled as it is, that gives the default keys. If nothing is built in, the entry is empty and lacks Replace.
func Builtin(host string) (Spec, error) {
	name, ok := Host.Of(host)
	if !ok {
		name = host
	}
	name, err := normalPlainHost(name)
	if err != nil {
		return Spec{}, err
	}
	found, _ := builtin.hosts.Lookup(name)
	if found == nil {
		return Spec{Hosts: map[string]HostSpec{name: {}}}, nil
	}
	spec := builtin.spec(found.Name)
	family := must(spec.appendHosts(nil, found.Entry))
	spec.Also, spec.Aliases, spec.Replace = nil, nil, true
	for _, member := range family {
		if member.Home == found.Home && member.Pattern != found.Home {
			spec.Aliases = append(spec.Aliases, member.Pattern)
		}
	}
	slices.Sort(spec.Aliases)
	return Spec{Hosts: map[string]HostSpec{found.Home: spec}}, nil
}
