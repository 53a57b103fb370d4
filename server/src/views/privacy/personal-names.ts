/**
 * What a column's name suggests, in English, French, German, Spanish, Italian, Portuguese, Dutch and Polish. Words of
 * the first list count anywhere in a name. Those of the second are short or common, and count only as a whole word.
 */
const CATEGORIES: Record<string, [anywhere: string, asWord: string]> = {
  'e-mail address': ['email courriel correoelec', 'mail correo mel'],
  'phone number': [
    'telephon telefon telefoon phoneno phonenum mobileno mobilenum msisdn rufnummer celular cellulare telemovel',
    'phone tel tlf mobile movil portable handy gsm fax',
  ],
  'date or place of birth': ['birth naissance geburt nacimiento nascita nascimento geboorte urodzen', 'dob ddn'],
  'national or tax number': [
    'socialsecurity nationalid passport passeport pasaporte passaporto passaporte paspoort paszport reisepass ausweis steuerid sozialversicherung securitesociale numsecu codicefiscale burgerservice aadhaar taxid driverlicen driverslicen',
    'ssn nino nir dni nie nif cpf cedula curp bsn pesel',
  ],
  "person's name": [
    'firstname lastname surname givenname familyname middlename maidenname fullname forename prenom patronyme nomdefamille vorname nachname familienname apellido cognome sobrenome apelido voornaam achternaam nazwisko ' +
      '(?:customer|patient|employee|contact|client|person|member|user|mother|father|husband|beneficiary)name (?:nom|nombre|nome)(?:cliente?|patient|paciente|empleado|completo?)',
    'fname lname imie',
  ],
  'postal address': [
    '(?<!ip|mac|web)(?:address|adress) direccion indirizzo endereco anschrift street strasse domicil postcode postalcode zipcode codepostal codigopostal kodpocztowy',
    'addr adres rue calle rua straat ulica plz zip morada',
  ],
  'bank or card number': [
    'bankaccount creditcard cardnumber kontonummer kreditkarte cartebancaire tarjeta rekeningnummer',
    'iban rib',
  ],
  'network address or position': ['ipaddr macaddr', 'ip imei'],
  'sex or gender': ['gender geschlecht geslacht', 'sex sexe sexo sesso plec'],
  'health, belief or origin': [
    'diagnos krankheit maladie enfermedad malattia doenca disabilit religio ethnic nationalit nacionalidad staatsangehorig',
    'hiv vih caste',
  ],
  pay: ['salary salaire salario gehalt stipendio salaris wynagrodzen', 'wage sueldo'],
};

const PATTERNS = Object.entries(CATEGORIES).map(([category, [anywhere, asWord]]) => {
  return { category, anywhere: new RegExp(anywhere.replaceAll(' ', '|')), asWord: new Set(asWord.split(' ')) };
});

/** A bare `name` is a person's only in a table of people. */
const BARE_NAME = /^(?:name|nom|nombre|nome|naam|nazwa)$/;
const PEOPLE =
  /person|people|customer|client|kunde|klant|klient|patient|pacient|pazient|employ|emplead|mitarbeiter|dipendent|pracownik|contact|kontakt|member|user|usuario|utilisateur|utente|student|beneficiar|mother|child|worker|vendedor/i;

/** `address_id` and `person_type` tell of a record, and hold nothing of a person's own. */
const ABOUT_SOMETHING = /_(?:id|key|sk|type|count|flag)_?$/i;

export function personalCategory(column: string, dataset: string): string | undefined {
  const words = column
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .replaceAll('ß', 'ss')
    .replaceAll('ł', 'l')
    .split(/\P{L}+/u);
  const joined = words.join('');
  if (BARE_NAME.test(joined) && PEOPLE.test(dataset) && !ABOUT_SOMETHING.test(dataset)) return "person's name";
  const found = PATTERNS.find(
    ({ anywhere, asWord }) => anywhere.test(joined) || words.some((word) => asWord.has(word)),
  );
  return found && (found.category.endsWith('number') || !ABOUT_SOMETHING.test(words.join('_')))
    ? found.category
    : undefined;
}
