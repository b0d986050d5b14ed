package scaffold

import (
	"fmt"
	"reflect"
	"strings"
)

// A dsnSetting is the settings of a source that has only a dsn.
type dsnSetting string

// Decode implements [connector.Settings].
func (s dsnSetting) Decode(into any) error {
	target := reflect.ValueOf(into)
	if target.Kind() != reflect.Pointer || target.Elem().Kind() != reflect.Struct {
		return fmt.Errorf("settings decode into a pointer to a struct, not into %T", into)
	}
	for field, slot := range target.Elem().Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); name == "dsn" && slot.Kind() == reflect.String {
			slot.SetString(string(s))
		}
	}
	return nil
}
