// Package protolist turns a list in the API server's protobuf into the JSON that the server would have sent. Encoding
// protobuf costs the server less than half of what JSON does.
//
// It has no code for any kind: the struct tags of k8s.io/api give each field's number and name. It never drops a field.
// Whatever it does not know is ErrUnknown, and the caller then asks for JSON.
package protolist

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ErrUnknown means that something cannot be turned into JSON with certainty, such as a field of a later Kubernetes.
var ErrUnknown = errors.New("the protobuf is not of a known form")

const (
	// maxFields lets a set of a message's fields be one uint64.
	maxFields = 64
	// maxNesting is only reached by a type that contains itself.
	maxNesting = 32
)

// Layout describes the items of one kind of list.
type Layout struct {
	listKind string
	item     *valueLayout
}

// LayoutOf describes lists of a type from k8s.io/api, which it is given a pointer to.
func LayoutOf(item any) (*Layout, error) {
	itemType := reflect.TypeOf(item).Elem()
	layout, err := layoutOfValue(itemType, 0)
	if err != nil {
		return nil, err
	}
	return &Layout{listKind: itemType.Name() + "List", item: layout}, nil
}

type valueKind uint8

const (
	kindString valueKind = iota
	kindBytes
	kindBool
	kindInteger
	kindMessage
	// kindCustom is a type with a JSON form of its own, such as a time or a quantity.
	kindCustom
)

type valueLayout struct {
	kind valueKind
	// custom is set for kindCustom.
	custom reflect.Type

	// The rest is set for kindMessage. fields are in the order of the JSON, and places has, for each field number, its place
	// among them plus one. nullable has a bit for each field that the JSON has as null when the protobuf lacks it.
	fields   []field
	places   []uint8
	nullable uint64
}

func (v *valueLayout) wireType() protowire.Type {
	if v.kind == kindBool || v.kind == kindInteger {
		return protowire.VarintType
	}
	return protowire.BytesType
}

type shape uint8

const (
	shapeSingle shape = iota
	shapeList
	shapeMap
	// shapeInline is a message whose fields the JSON has in its parent.
	shapeInline
)

type field struct {
	// key is the JSON before the value, from the comma to the colon.
	key      string
	shape    shape
	wireType protowire.Type
	// omitZero leaves out a value that is zero or has no bytes.
	omitZero bool
	value    *valueLayout
}

// unmarshaler is what every type that is a protobuf message has.
type unmarshaler interface{ Unmarshal([]byte) error }

func layoutOfValue(t reflect.Type, nesting int) (*valueLayout, error) {
	isMessage := reflect.PointerTo(t).Implements(reflect.TypeFor[unmarshaler]())
	hasOwnJSON := reflect.PointerTo(t).Implements(reflect.TypeFor[json.Marshaler]())
	switch kind := t.Kind(); {
	case isMessage && (hasOwnJSON || kind != reflect.Struct):
		return &valueLayout{kind: kindCustom, custom: t}, nil
	case hasOwnJSON || nesting > maxNesting:
	case isMessage:
		return layoutOfMessage(t, nesting)
	case kind == reflect.String:
		return &valueLayout{kind: kindString}, nil
	case kind == reflect.Bool:
		return &valueLayout{kind: kindBool}, nil
	case kind == reflect.Int32 || kind == reflect.Int64:
		return &valueLayout{kind: kindInteger}, nil
	case t == reflect.TypeFor[[]byte]():
		return &valueLayout{kind: kindBytes}, nil
	}
	return nil, fmt.Errorf("%w: the type %s", ErrUnknown, t)
}

func layoutOfMessage(t reflect.Type, nesting int) (*valueLayout, error) {
	message := &valueLayout{kind: kindMessage}
	for member := range t.Fields() {
		// Protobuf does not have the apiVersion and kind of an item, and a list in JSON leaves them out too.
		if member.Type == reflect.TypeFor[metav1.TypeMeta]() {
			continue
		}
		_, afterType, _ := strings.Cut(member.Tag.Get("protobuf"), ",")
		digits, _, _ := strings.Cut(afterType, ",")
		number, err := strconv.ParseUint(digits, 10, 16)
		if err != nil || len(message.fields) == maxFields {
			return nil, fmt.Errorf("%w: the field %s of %s", ErrUnknown, member.Name, t)
		}
		described, nullable, err := layoutOfField(member, nesting+1)
		if err != nil {
			return nil, err
		}
		if nullable {
			message.nullable |= 1 << len(message.fields)
		}
		message.fields = append(message.fields, described)
		message.places = append(message.places, make([]uint8, max(0, int(number)+1-len(message.places)))...)
		message.places[number] = uint8(len(message.fields))
	}
	return message, nil
}

// layoutOfField follows the rules of encoding/json.
func layoutOfField(member reflect.StructField, nesting int) (f field, nullable bool, err error) {
	options := strings.Split(member.Tag.Get("json"), ",")
	name, omitEmpty, omitZero := options[0], slices.Contains(options[1:], "omitempty"), slices.Contains(options[1:], "omitzero")
	t, kind := member.Type, member.Type.Kind()
	switch {
	case name == "" && member.Anonymous && kind == reflect.Struct:
		f.shape = shapeInline
	case name == "" || name == "-" || omitZero && t != reflect.TypeFor[metav1.Time]() || kind == reflect.Map && t.Key().Kind() != reflect.String:
		return f, false, fmt.Errorf("%w: the field %s", ErrUnknown, member.Name)
	case kind == reflect.Pointer:
		t = t.Elem()
	case kind == reflect.Map:
		f.shape, t = shapeMap, t.Elem()
	case kind == reflect.Slice && t != reflect.TypeFor[[]byte]():
		f.shape, t = shapeList, t.Elem()
	default:
		f.omitZero = omitZero || omitEmpty && kind != reflect.Struct
	}
	if f.value, err = layoutOfValue(t, nesting); err != nil {
		return f, false, err
	}
	if f.key, f.wireType = `,"`+name+`":`, f.value.wireType(); f.shape == shapeMap {
		f.wireType = protowire.BytesType
	}
	return f, !omitEmpty && (kind == reflect.Pointer || kind == reflect.Map || kind == reflect.Slice), nil
}
