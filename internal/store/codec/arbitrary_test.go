package codec_test

import (
	"reflect"
	"time"

	"pgregory.net/rapid"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// arbitrary draws every field of a T by reflection, so that a new field which the codec does not
// know fails the round trip.
func arbitrary[T any](t *rapid.T) (v T) {
	fill(t, reflect.ValueOf(&v).Elem())
	return v
}

func fill(t *rapid.T, v reflect.Value) {
	switch p := v.Addr().Interface().(type) {
	case *model.Value:
		*p = goldenValue(t)
	case *connector.Value:
		*p = rawValue(t)
	case *time.Time:
		if rapid.Bool().Draw(t, "has time") {
			*p = time.UnixMicro(rapid.Int64Range(1, 1<<55).Draw(t, "time")).UTC()
		}
	default:
		fillByKind(t, v)
	}
}

func fillByKind(t *rapid.T, v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		v.SetBool(rapid.Bool().Draw(t, "bool"))
	case v.CanFloat():
		v.SetFloat(rapid.Float64().Draw(t, "float"))
	case v.CanInt():
		v.SetInt(number(t))
	case v.CanUint():
		v.SetUint(uint64(number(t)))
	case kind == reflect.String:
		v.SetString(text(t))
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			fill(t, field)
		}
	case kind == reflect.Pointer:
		if rapid.Bool().Draw(t, "present") {
			v.Set(reflect.New(v.Type().Elem()))
			fill(t, v.Elem())
		}
	case kind == reflect.Slice:
		for range length(t) {
			v.Set(reflect.Append(v, element(t, v.Type().Elem())))
		}
	case kind == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range length(t) {
			v.SetMapIndex(element(t, v.Type().Key()), element(t, v.Type().Elem()))
		}
	default:
		t.Fatalf("cannot draw a %s", v.Type())
	}
}

// element draws a member of a list or map, which is never nil.
func element(t *rapid.T, typ reflect.Type) reflect.Value {
	if typ.Kind() == reflect.Pointer {
		return element(t, typ.Elem()).Addr()
	}
	v := reflect.New(typ).Elem()
	fill(t, v)
	return v
}

func goldenValue(t *rapid.T) model.Value {
	switch model.Kind(rapid.IntRange(0, int(model.KindItems)).Draw(t, "kind")) {
	case model.KindEmpty:
		return model.Empty()
	case model.KindText:
		return model.Text(text(t))
	case model.KindNumber:
		return model.Number(text(t))
	case model.KindBool:
		return model.Bool(arbitrary[bool](t))
	case model.KindRef:
		return model.RefTo(arbitrary[model.Ref](t))
	case model.KindItems:
		return model.Items(arbitrary[[]model.Item](t))
	default:
		return model.Value{}
	}
}

func rawValue(t *rapid.T) connector.Value {
	switch connector.Kind(rapid.IntRange(0, int(connector.KindRows)).Draw(t, "kind")) {
	case connector.KindNull:
		return connector.Null()
	case connector.KindBool:
		return connector.Bool(arbitrary[bool](t))
	case connector.KindText:
		return connector.Text(text(t))
	case connector.KindNumber:
		return connector.Number(text(t))
	case connector.KindBytes:
		return connector.Bytes([]byte(text(t)))
	case connector.KindRows:
		return connector.Rows(arbitrary[[]connector.Row](t))
	default:
		return connector.Value{}
	}
}

func length(t *rapid.T) int { return rapid.IntRange(0, 3).Draw(t, "length") }

// Numbers and text often repeat, since the codec leaves out what equals the golden value of a column's field.
func number(t *rapid.T) int64 {
	return rapid.OneOf(rapid.Int64Range(0, 3), rapid.Int64()).Draw(t, "number")
}

func text(t *rapid.T) string {
	return rapid.OneOf(rapid.SampledFrom([]string{"true", "7", "", "\x00\xff"}), rapid.StringN(0, 200, -1)).Draw(t, "text")
}
