// The model language. docs/language.md explains it.
//
// The parser is driven one declaration or machine member at a time, so that a mistake in one does not hide the next.
// `file` and `machine` are never called: they tell the parser what may follow each piece.
grammar Sfm;

// The temporal words are ordinary names, except after `ltl` and inside a pattern. src/syntax/tokens.cpp marks them.
tokens { ALWAYS, EVENTUALLY, NEXT, UNTIL, WEAK_UNTIL }

file : (declaration | machine)* EOF ;

declaration
  : MODEL name                                                              # modelName
  | CYCLE quantity                                                          # cycleTime
  | IMPORT STRING                                                           # importFile
  | kind=(CONST | DEFINE) name '=' expression                               # definition
  | TYPE name '=' typeSpec                                                  # typeDefinition
  | kind=(INPUT | VAR | OUTPUT) names ':' typeSpec FIXED? (how=(':=' | '=') expression FIXED?)? # signals
  | ASSUME expression                                                       # assumption
  | kind=(RISKY | FAILSAFE) WHEN expression                                 # subsetCondition
  | REQUIREMENT name (SIL level=NUMBER)? STRING? ':' (LTL expression | patternCall) # requirement
  | PATTERN name '(' parameter (',' parameter)* ')' '{' patternClause* '}'  # pattern
  ;

typeSpec : '{' names ','? '}' | low=sum ('..' high=sum (STEP step=sum)?)? ;

machine : machineHead member* '}' ;
machineHead : MACHINE name '{' ;
member
  : (INITIAL | NORMAL | FAILSAFE | RISKY)* STATE name actions?                                        # state
  | (label=name ':')? (ANY (EXCEPT names)? | names) '->' (STAY | target=name) (WHEN expression)? actions? # transition
  ;
actions : '{' (action (';' action)* ';'?)? '}' ;
action : name ':=' (ANY | expression) ;

patternCall : name '(' expression (',' expression)* ')' scope? ;
scope
  : BEFORE '(' closing=expression ')'
  | AFTER '(' opening=expression ')' (UNTIL_WORD '(' closing=expression ')')?
  | BETWEEN '(' opening=expression ')' AND '(' closing=expression ')'
  ;

parameter : name (':' kind=name)? ;
patternClause
  : READING STRING                                                                                  # reading
  | kind=(FORMULA | TRIGGER) expression                                                             # patternFormula
  | WITNESS id=name place=(ENTERING | LEAVING)? (FOR each=name IN source=name '(' of=expression ')')? STRING ':'
    body=expression                                                                                 # witness
  ;

expression : IF expression THEN expression ELSE expression | implication ;
implication : disjunction (IMPLIES expression)? ;
disjunction : conjunction (ops+=(OR | XOR) conjunction)* ;
conjunction : temporal (AND temporal)* ;
temporal : prefixed (op=(UNTIL | WEAK_UNTIL) temporal)? ;
prefixed : op=(NOT | ALWAYS | EVENTUALLY | NEXT) prefixed | comparison ;
comparison : sum (op=('==' | '!=' | '<' | '<=' | '>' | '>=') sum | IN '{' expression (',' expression)* '}')? ;
sum : product (ops+=('+' | '-') product)* ;
product : negation (ops+=('*' | '/' | MOD) negation)* ;
negation : '-' negation | primary ;
primary
  : quantity                                    # number
  | value=(TRUE | FALSE)                        # truth
  | ELAPSED                                     # ownElapsed
  | SUBSET '.' name                             # subset
  | name '.' (ELAPSED | name)                   # ofMachine
  | name '(' expression (',' expression)* ')'   # call
  | name                                        # reference
  | '(' expression ')'                          # parenthesised
  ;
quantity : NUMBER UNIT? ;

names : name (',' name)* ;
name
  : NAME | QUOTED_NAME | UNIT | TEMPORAL_WORD | UNTIL_WORD
  | MODEL | CYCLE | IMPORT | CONST | DEFINE | TYPE | INPUT | VAR | OUTPUT | FIXED | ASSUME | MACHINE | STATE | INITIAL
  | NORMAL | FAILSAFE | RISKY | REQUIREMENT | SIL | LTL | BEFORE | AFTER | BETWEEN
  | PATTERN | READING | FORMULA | TRIGGER | WITNESS | ENTERING | LEAVING | FOR | STEP
  ;

// Reserved everywhere. These come first: src/syntax/tokens.hpp relies on the order of the three groups.
AND : 'and' | 'AND' | '&&' ;
OR : 'or' | 'OR' | '||' ;
XOR : 'xor' | 'XOR' ;
NOT : 'not' | 'NOT' | '!' ;
TRUE : 'true' | 'TRUE' ;
FALSE : 'false' | 'FALSE' ;
IMPLIES : 'implies' ;
IF : 'if' ;
THEN : 'then' ;
ELSE : 'else' ;
IN : 'in' ;
MOD : 'mod' ;
ANY : 'any' ;
EXCEPT : 'except' ;
WHEN : 'when' ;
STAY : 'stay' ;
ELAPSED : 'elapsed' ;
SUBSET : 'subset' ;

// Words that start a declaration. They are usable as names.
MODEL : 'model' ;
CYCLE : 'cycle' ;
IMPORT : 'import' ;
CONST : 'const' ;
DEFINE : 'define' ;
TYPE : 'type' ;
INPUT : 'input' ;
VAR : 'var' ;
OUTPUT : 'output' ;
ASSUME : 'assume' ;
MACHINE : 'machine' ;
REQUIREMENT : 'requirement' ;
PATTERN : 'pattern' ;
FAILSAFE : 'failsafe' ;
RISKY : 'risky' ;

// Other words that are usable as names.
FIXED : 'fixed' ;
STATE : 'state' ;
INITIAL : 'initial' ;
NORMAL : 'normal' ;
SIL : 'sil' ;
LTL : 'ltl' ;
BEFORE : 'before' ;
AFTER : 'after' ;
BETWEEN : 'between' ;
READING : 'reading' ;
FORMULA : 'formula' ;
TRIGGER : 'trigger' ;
WITNESS : 'witness' ;
ENTERING : 'entering' ;
LEAVING : 'leaving' ;
FOR : 'for' ;
STEP : 'step' ;
UNIT : 'ms' | 's' | 'min' | 'cycles' ;
UNTIL_WORD : 'until' ;
TEMPORAL_WORD : 'always' | 'eventually' | 'next' | 'weak_until' ;
NAME : [\p{L}_] [\p{L}\p{M}\p{Nd}_]* ;
QUOTED_NAME : '`' ~[`\n]+ '`' ;

NUMBER : [0-9]+ ('.' [0-9]+)? | '0' [xX] [0-9a-fA-F]+ ;
STRING : '"' ('\\' . | ~["\\\n])* '"' ;

COMMENT : ('//' ~[\n]* | '/*' .*? '*/') -> skip ;
SPACE : [\p{White_Space}\uFEFF]+ -> skip ;
OPEN_COMMENT : '/*' ;
STRAY : . ;
