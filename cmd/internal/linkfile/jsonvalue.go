package linkfile

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
)

// jsonText is an array or object, kept as compact JSON.
type jsonText string

// decodeFields lists the members of a valid object in order.
func decodeFields(object []byte) (fields []Field) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	_, _ = decoder.Token()
	for decoder.More() {
		var raw json.RawMessage
		name, _ := decoder.Token()
		_ = decoder.Decode(&raw)
		fields = append(fields, Field{name.(string), decodeValue(raw)})
	}
	return fields
}

// decodeValue decodes valid JSON, which cannot fail.
func decodeValue(raw []byte) any {
	switch raw[0] {
	case '"':
		if bytes.IndexByte(raw, '\\') < 0 {
			return string(raw[1 : len(raw)-1])
		}
		var text string
		_ = json.Unmarshal(raw, &text)
		return text
	case 'n':
		return nil
	case '{', '[':
		var compact bytes.Buffer
		_ = json.Compact(&compact, raw)
		return jsonText(compact.String())
	case 't', 'f':
		return raw[0] == 't'
	}
	return scalar(json.Number(raw))
}

// scalar turns a number into an int64 or a float64, or into text where either
// would lose digits.
func scalar(token json.Token) any {
	number, ok := token.(json.Number)
	if !ok {
		return token
	}
	if n, err := number.Int64(); err == nil {
		return n
	}
	if f, err := strconv.ParseFloat(string(number), 64); err == nil && strings.ContainsAny(string(number), ".eE") {
		return f
	}
	return string(number)
}

// listsEntries reports whether a field is a list of objects with links in them.
func listsEntries(f Field) bool { return strings.HasPrefix(nestedText(f), "[{") && wrapsList(f) }

// wrapsList reports whether a field has a list with links in it, at any depth.
func wrapsList(f Field) bool {
	_, list, _ := strings.Cut(nestedText(f), "[")
	return mentionsLink(list) && !isAside(f.Name)
}

func mentionsLink(text string) bool {
	return strings.Contains(text, "://") || strings.Contains(text, `:\/\/`)
}

func nestedText(f Field) string {
	text, _ := f.Value.(jsonText)
	return string(text)
}
