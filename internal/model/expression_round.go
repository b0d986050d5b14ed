package model

import (
	"fmt"
	"math/big"
)

// maxFractionBits leaves room for a quotient of two numbers of maxDigits, with their scales.
const maxFractionBits = 16 * maxDigits

// A fractionEvaluator computes arithmetic that is about to be rounded. Its result is nil for an empty
// number. Working in fractions means that round(x / 3 * 2, 2) rounds once, and from the true value.
type fractionEvaluator func(*evaluation) (*big.Rat, error)

func (t term) asFraction() fractionEvaluator {
	if t.fraction != nil {
		return t.fraction()
	}
	run := t.build(TypeDecimal)
	return func(ev *evaluation) (*big.Rat, error) {
		v, err := run(ev)
		if err != nil {
			return nil, err
		}
		return fractionOf(v)
	}
}

func fractionArithmetic(symbol string, left, right fractionEvaluator) fractionEvaluator {
	op := map[string]func(z, x, y *big.Rat) *big.Rat{"+": (*big.Rat).Add, "-": (*big.Rat).Sub, "*": (*big.Rat).Mul, "/": (*big.Rat).Quo}[symbol]
	return func(ev *evaluation) (*big.Rat, error) {
		x, err := left(ev)
		if err != nil {
			return nil, err
		}
		y, err := right(ev)
		switch {
		case err != nil || x == nil || y == nil:
			return nil, err
		case symbol == "/" && y.Sign() == 0:
			return nil, errZeroDivision
		}
		if op(x, x, y); isHugeFraction(x) {
			return nil, errDigits
		}
		return x, nil
	}
}

func isHugeFraction(x *big.Rat) bool { return x.Num().BitLen()+x.Denom().BitLen() > maxFractionBits }

// roundingEvaluator is round, floor or ceil. The result has just as many places as were asked for.
func roundingEvaluator(o overload, args []term) evaluator {
	number, scale := args[0].asFraction(), always(Number("0"))
	if len(args) > 1 {
		scale = args[1].build(TypeDecimal)
	}
	return func(ev *evaluation) (Value, error) {
		x, err := number(ev)
		if err != nil || x == nil {
			return Empty(), err
		}
		v, err := scale(ev)
		if err != nil || v.IsEmpty() {
			return Empty(), err
		}
		places, err := wholeArgument(v, "the number of places", 0, maxDigits)
		if err != nil {
			return Value{}, fmt.Errorf("%s: %w", o.name, err)
		}
		unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(places)), nil)
		units := o.rounds(x.Mul(x, new(big.Rat).SetInt(unit)))
		return parseDecimal(x.SetFrac(units, unit).FloatString(places))
	}
}

// wholeBelow relies on Div being Euclidean, and on the denominator being positive.
func wholeBelow(x *big.Rat) *big.Int { return new(big.Int).Div(x.Num(), x.Denom()) }

func wholeAbove(x *big.Rat) *big.Int {
	n := wholeBelow(new(big.Rat).Neg(x))
	return n.Neg(n)
}

// nearestWhole rounds a half away from zero, as invoices and SQL's decimals do.
func nearestWhole(x *big.Rat) *big.Int {
	half := big.NewRat(1, 2)
	if x.Sign() < 0 {
		return wholeAbove(half.Sub(x, half))
	}
	return wholeBelow(half.Add(x, half))
}
