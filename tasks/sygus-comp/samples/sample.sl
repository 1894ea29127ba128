; The distance between two integers.
(set-logic LIA)
(synth-fun distance ((x Int) (y Int)) Int
    ((Number Int) (Test Bool))
    ((Number Int (x y 0 (- Number Number) (ite Test Number Number)))
     (Test Bool ((<= Number Number)))))
(declare-var a Int)
(declare-var b Int)
(constraint (>= (distance a b) 0))
(constraint (or (= (+ a (distance a b)) b) (= (+ b (distance a b)) a)))
(check-synth)
