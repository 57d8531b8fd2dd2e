package protolist

import (
	"encoding/base64"
	"encoding/json"
	"math/bits"
	"reflect"
	"strconv"
	"unsafe"

	"google.golang.org/protobuf/encoding/protowire"
)

// maxRemembered bounds the bytes of the custom values that a converter remembers.
const maxRemembered = 1 << 20

// converter appends messages as JSON, without decoding them into Go values.
type converter struct {
	json []byte
	// unknown is set for good once something was not understood. json is then meaningless.
	unknown bool

	// remembered has the JSON of custom values. They are slow to convert, and a few quantities and sets of managed fields
	// make up most of them.
	remembered      map[customValue][]byte
	rememberedBytes int
}

type customValue struct {
	layout *valueLayout
	data   string
}

// wireField is one field of a message. It has an integer or data, as its type says.
type wireField struct {
	number   uint64
	wireType protowire.Type
	integer  uint64
	data     []byte
}

// read reads the field at the start of a message, and returns the rest.
func (c *converter) read(message []byte, f *wireField) []byte {
	tag, tagBytes := protowire.ConsumeVarint(message)
	if tagBytes > 0 {
		integer, integerBytes := protowire.ConsumeVarint(message[tagBytes:])
		rest := message[tagBytes+max(integerBytes, 0):]
		switch f.number, f.wireType, f.integer = tag>>3, protowire.Type(tag&7), integer; {
		case integerBytes < 0:
		case f.wireType == protowire.VarintType:
			return rest
		case f.wireType == protowire.BytesType && integer <= uint64(len(rest)):
			f.data = rest[:integer]
			return rest[integer:]
		}
	}
	*f, c.unknown = wireField{}, true
	return nil
}

func (c *converter) value(layout *valueLayout, f *wireField) {
	switch layout.kind {
	case kindString:
		c.json = appendString(c.json, f.data)
	case kindBytes:
		c.json = append(base64.StdEncoding.AppendEncode(append(c.json, '"'), f.data), '"')
	case kindBool:
		c.json = strconv.AppendBool(c.json, f.integer != 0)
	case kindInteger:
		c.json = strconv.AppendInt(c.json, int64(f.integer), 10)
	case kindMessage:
		start := len(c.json)
		c.members(layout, f.data)
		c.enclose(start, '{', '}')
	case kindCustom:
		c.custom(layout, f.data)
	}
}

// enclose puts brackets around the members from start on. Each begins with a comma, and the first bracket takes the place of
// the first comma.
func (c *converter) enclose(start int, opener, closer byte) {
	if len(c.json) == start {
		c.json = append(c.json, opener, closer)
		return
	}
	c.json[start] = opener
	c.json = append(c.json, closer)
}

// members appends a message's fields in the order that the JSON has them in, which is not that of their numbers.
func (c *converter) members(layout *valueLayout, message []byte) {
	var spans [maxFields]struct{ start, end int32 }
	var present uint64
	var f wireField
	for rest := message; len(rest) > 0; {
		start := int32(len(message) - len(rest))
		if rest = c.read(rest, &f); f.number >= uint64(len(layout.places)) || layout.places[f.number] == 0 {
			c.unknown = true
			return
		}
		place := layout.places[f.number] - 1
		known, span := &layout.fields[place], &spans[place]
		switch {
		case f.wireType != known.wireType:
			c.unknown = true
		case known.omitZero && f.integer == 0:
			continue
		case present&(1<<place) == 0:
			span.start = start
		case span.end != start || known.shape != shapeList && known.shape != shapeMap:
			c.unknown = true
		}
		present, span.end = present|1<<place, int32(len(message)-len(rest))
	}
	for left := present | layout.nullable; left != 0 && !c.unknown; left &= left - 1 {
		place := bits.TrailingZeros64(left)
		c.member(&layout.fields[place], message[spans[place].start:spans[place].end])
	}
}

// member appends one field. It has several occurrences in the protobuf if it is a list or a map.
func (c *converter) member(known *field, occurrences []byte) {
	var f wireField
	if known.shape == shapeInline {
		c.read(occurrences, &f)
		c.members(known.value, f.data)
		return
	}
	c.json = append(c.json, known.key...)
	switch start := len(c.json); {
	case len(occurrences) == 0:
		c.json = append(c.json, "null"...)
	case known.shape == shapeSingle:
		c.read(occurrences, &f)
		c.value(known.value, &f)
	case known.shape == shapeList:
		for len(occurrences) > 0 {
			occurrences, c.json = c.read(occurrences, &f), append(c.json, ',')
			c.value(known.value, &f)
		}
		c.enclose(start, '[', ']')
	default:
		for len(occurrences) > 0 {
			occurrences = c.read(occurrences, &f)
			c.mapEntry(known.value, f.data)
		}
		c.enclose(start, '{', '}')
	}
}

func (c *converter) mapEntry(layout *valueLayout, entry []byte) {
	var key, value wireField
	if entry = c.read(entry, &key); key.number != 1 || key.wireType != protowire.BytesType {
		c.unknown = true
		return
	}
	c.json = append(appendString(append(c.json, ','), key.data), ':')
	if entry = c.read(entry, &value); len(entry) > 0 || value.number != 2 || value.wireType != layout.wireType() {
		c.unknown = true
		return
	}
	c.value(layout, &value)
}

// custom leaves both formats to the type's own code.
func (c *converter) custom(layout *valueLayout, data []byte) {
	text, found := c.remembered[customValue{layout, asString(data)}]
	if !found {
		value := reflect.New(layout.custom)
		if layout.custom.Kind() == reflect.Slice {
			value.Elem().Set(reflect.MakeSlice(layout.custom, 0, 0)) // One that is there but empty is not null.
		}
		err := value.Interface().(unmarshaler).Unmarshal(data)
		if err == nil {
			text, err = json.Marshal(value.Interface())
		}
		c.unknown = c.unknown || err != nil
		if c.rememberedBytes += len(data) + len(text); c.remembered == nil || c.rememberedBytes > maxRemembered {
			c.remembered, c.rememberedBytes = map[customValue][]byte{}, 0
		}
		c.remembered[customValue{layout, string(data)}] = text
	}
	c.json = append(c.json, text...)
}

// appendString escapes just as the server does.
func appendString(dst, text []byte) []byte {
	for _, c := range text {
		if c-' ' > '~'-' ' || c == '"' || c == '\\' || c == '<' || c == '>' || c == '&' {
			quoted, _ := json.Marshal(asString(text)) // A string always encodes.
			return append(dst, quoted...)
		}
	}
	return append(append(append(dst, '"'), text...), '"')
}

// asString converts without copying. The string changes with the bytes.
func asString(bytes []byte) string { return unsafe.String(unsafe.SliceData(bytes), len(bytes)) }
