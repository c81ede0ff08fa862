package canon

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/canon/internal/sites"
)

// spec is the JSON form of Rules.
type spec struct {
	Profile     string              `json:"profile,omitempty"`
	Drop        []string            `json:"drop,omitempty"`
	Keep        []string            `json:"keep,omitempty"`
	Fragments   string              `json:"fragments,omitempty"`
	Hosts       map[string]hostSpec `json:"hosts,omitempty"`
	Placeholder *string             `json:"placeholder,omitempty"`
	Routes      []string            `json:"routes,omitempty"`
}

type hostSpec struct {
	Drop []string `json:"drop,omitempty"`
	Keep []string `json:"keep,omitempty"`
	Only []string `json:"only,omitzero"` // empty drops every pair
}

var jsonTypes = map[reflect.Kind]string{reflect.String: "a string", reflect.Slice: "an array", reflect.Map: "an object", reflect.Struct: "an object"}

func decodeSpec(text string) (*spec, error) {
	if !strings.HasPrefix(text, "{") {
		return &spec{Profile: text}, nil
	}
	var s spec
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&s); err != nil {
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return nil, fmt.Errorf("%q holds a JSON %s where %s belongs", mismatch.Field, mismatch.Value, jsonTypes[mismatch.Type.Kind()])
		}
		return nil, err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("text after the JSON object")
	}
	return &s, nil
}

// compile also puts s in normal form.
func (s *spec) compile() (*Rules, error) {
	r := &Rules{}
	var err error
	if r.profile, err = choose("profile", &s.Profile, profileNames, standard); err != nil {
		return nil, err
	}
	usualFragments := autoFragments
	if r.profile == strict {
		usualFragments = keepFragments
	}
	if r.fragments, err = choose("fragments", &s.Fragments, fragmentPolicyNames, usualFragments); err != nil {
		return nil, err
	}
	everywhere := hostSpec{Drop: s.Drop, Keep: s.Keep}
	if r.lists, err = everywhere.compile(); err != nil {
		return nil, err
	}
	s.Drop, s.Keep = everywhere.Drop, everywhere.Keep
	if r.hosts, err = s.compileHosts(); err != nil {
		return nil, err
	}
	for host := range r.hosts {
		r.hostLengths |= hostLengthBit(host)
	}
	if r.pattern, err = s.compilePatterns(); err != nil {
		return nil, err
	}
	r.custom = len(s.Drop)+len(s.Keep)+len(s.Hosts) > 0 || s.Fragments != ""
	if r.custom || s.Placeholder != nil || len(s.Routes) > 0 {
		normal, err := json.Marshal(s)
		if err != nil {
			return nil, err
		}
		r.text = string(normal)
	}
	return r, nil
}

// choose returns the index of *name in names, and blanks a name that is the usual one.
func choose[T ~uint8](field string, name *string, names []string, usual T) (T, error) {
	if *name == "" || *name == names[usual] {
		*name = ""
		return usual, nil
	}
	i := slices.Index(names, *name)
	if i < 0 {
		return 0, fmt.Errorf("unknown %s %.60q: want one of %s", field, *name, strings.Join(names, ", "))
	}
	return T(i), nil
}

func (s *spec) compileHosts() (map[string]*lists, error) {
	if len(s.Hosts) == 0 {
		return nil, nil
	}
	compiled, normal := map[string]*lists{}, map[string]hostSpec{}
	for name, rules := range s.Hosts {
		host, ok := Host.Of("https://" + name)
		if !ok || strings.ContainsAny(name, `/\?#@*`) || name[0] == '.' || name[0] != '[' && strings.Contains(name, ":") {
			return nil, fmt.Errorf("hosts: %.60q is not a host name such as example.com, which covers its subdomains too", name)
		}
		host = strings.TrimSuffix(host, ".")
		if compiled[host] != nil {
			return nil, fmt.Errorf("hosts: %q is named twice", host)
		}
		lists, err := rules.compile()
		if err != nil {
			return nil, fmt.Errorf("hosts: %s: %w", host, err)
		}
		compiled[host], normal[host] = &lists, rules
	}
	s.Hosts = normal
	return compiled, nil
}

func (s *hostSpec) compile() (l lists, err error) {
	for _, list := range []*[]string{&s.Drop, &s.Keep, &s.Only} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
		for _, name := range *list {
			if name == "" || strings.ContainsAny(strings.TrimSuffix(name, "*"), "*=") {
				return l, fmt.Errorf(`%.60q is not a parameter's name, or a prefix such as "ga_*"`, name)
			}
		}
	}
	l.drop, l.keep = sites.NewNames(s.Drop), sites.NewNames(s.Keep)
	if s.Only != nil {
		l.only = sites.NewNames(s.Only)
	}
	return l, nil
}
