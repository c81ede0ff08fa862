package canon

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
)

// ParseSpec reads what [ParseRules] reads, but does not compile it. Unknown and repeated fields are errors.
func ParseSpec(text string) (Spec, error) {
	text = strings.TrimSpace(text)
	switch start := strings.IndexByte(text, '{'); {
	case start < 0:
		return Spec{Profile: text}, nil
	case start > 0:
		return Spec{}, invalidRules(fmt.Errorf("text before the JSON object: %.60q", text[:start]))
	}
	var s Spec
	if err := decodeJSON(text, &s); err != nil {
		return Spec{}, invalidRules(err)
	}
	if err := refuseRepeatedFields(json.NewDecoder(strings.NewReader(text)), ""); err != nil {
		return Spec{}, invalidRules(err)
	}
	return s, nil
}

func invalidRules(err error) error { return fmt.Errorf("invalid rules: %w", err) }

var jsonTypes = map[reflect.Kind]string{
	reflect.String: "a string", reflect.Bool: "true or false", reflect.Slice: "an array", reflect.Map: "an object", reflect.Struct: "an object",
}

// embeddedNames hides the Go names that encoding/json puts in a field's path.
var embeddedNames = strings.NewReplacer("Params.", "", "Comments.", "")

func decodeJSON(text string, into any) error {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%q holds a JSON %s where %s belongs", embeddedNames.Replace(mismatch.Field), mismatch.Value, jsonTypes[mismatch.Type.Kind()])
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", 1+strings.Count(text[:min(int(syntax.Offset), len(text))], "\n"), err)
	}
	if err != nil {
		return err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("text after the JSON object")
	}
	return nil
}

// refuseRepeatedFields reads the value of field. encoding/json would let a later field silently replace an earlier one.
func refuseRepeatedFields(decoder *json.Decoder, field string) error {
	opening, err := decoder.Token()
	if _, nests := opening.(json.Delim); err != nil || !nests {
		return err
	}
	seen := map[string]bool{}
	for decoder.More() {
		var name string
		if opening == json.Delim('{') {
			token, err := decoder.Token()
			if err != nil {
				return err
			}
			if name, _ = token.(string); field != "hosts" {
				name = strings.ToLower(strings.ToUpper(name)) // encoding/json ignores the case of field names
			}
			if seen[name] {
				return fmt.Errorf("%.60q is named twice", name)
			}
			seen[name] = true
		}
		if err := refuseRepeatedFields(decoder, name); err != nil {
			return err
		}
	}
	_, err = decoder.Token()
	return err
}
