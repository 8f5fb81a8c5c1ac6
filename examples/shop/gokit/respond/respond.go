// Package respond writes HTTP replies.
package respond

import (
	"encoding/json"
	"net/http"
)

// JSON writes a value as the reply's body.
func JSON(w http.ResponseWriter, value any) error {
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(value)
}
