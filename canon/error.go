package canon

import (
	"fmt"

	"github.com/canonurl/canonurl/canon/internal/whatwg"
)

// Reason says why text has no key.
type Reason string

// The reasons for having no key.
const (
	Blank       Reason = "blank"
	TooLong     Reason = "longer than 2 MiB"
	KeyTooLong  Reason = "longer than 2 MiB once escaped"
	NoScheme           = Reason(whatwg.NoScheme)
	NotAScheme  Reason = "text with a colon, not a URL"
	NoHost             = Reason(whatwg.NoHost)
	InvalidHost        = Reason(whatwg.InvalidHost)
	HostTooLong        = Reason(whatwg.HostTooLong)
	InvalidIP          = Reason(whatwg.InvalidIP)
	InvalidPort        = Reason(whatwg.InvalidPort)
)

// Error is the error for text that is not a usable URL.
type Error struct {
	Input  string
	Reason Reason
}

func (e *Error) Error() string {
	const shown = 100
	if len(e.Input) > shown {
		return fmt.Sprintf("%q...: %s", e.Input[:shown], e.Reason)
	}
	return fmt.Sprintf("%q: %s", e.Input, e.Reason)
}
