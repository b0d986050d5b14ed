package match

// abbreviateAddressWord returns the short spelling of a folded word of an address, or nothing if it has none.
func abbreviateAddressWord(word string) string {
	switch word {
	case "st", "street", "str", "strasse", "saint", "sankt":
		return "st"
	case "ave", "avenue", "av", "avenida":
		return "ave"
	case "rd", "road":
		return "rd"
	case "blvd", "boulevard", "blv", "bd":
		return "blvd"
	case "dr", "drive", "doktor":
		return "dr"
	case "ln", "lane":
		return "ln"
	case "ct", "court":
		return "ct"
	case "pl", "place", "platz":
		return "pl"
	case "sq", "square":
		return "sq"
	case "ter", "terrace", "tce":
		return "ter"
	case "cres", "crescent":
		return "cres"
	case "cir", "circle":
		return "cir"
	case "cct", "circuit":
		return "cct"
	case "cl", "close":
		return "cl"
	case "hwy", "highway":
		return "hwy"
	case "pkwy", "parkway", "pky":
		return "pkwy"
	case "expy", "expressway":
		return "expy"
	case "fwy", "freeway":
		return "fwy"
	case "tpke", "turnpike":
		return "tpke"
	case "trl", "trail":
		return "trl"
	case "plz", "plaza":
		return "plz"
	case "aly", "alley":
		return "aly"
	case "gdns", "gardens":
		return "gdns"
	case "hts", "heights":
		return "hts"
	case "ctr", "center", "centre":
		return "ctr"
	case "mt", "mount":
		return "mt"
	case "ft", "fort":
		return "ft"
	case "bldg", "building":
		return "bldg"
	case "fl", "floor", "flr":
		return "fl"
	case "rm", "room":
		return "rm"
	case "pf", "postfach":
		return "pf"
	case "n", "north", "nord":
		return "n"
	case "s", "south", "sud", "sued":
		return "s"
	case "e", "east", "ost":
		return "e"
	case "w", "west":
		return "w"
	case "ne", "northeast":
		return "ne"
	case "nw", "northwest":
		return "nw"
	case "se", "southeast":
		return "se"
	case "sw", "southwest":
		return "sw"
	default:
		return ordinalNumber(word)
	}
}
