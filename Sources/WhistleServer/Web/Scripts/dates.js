// Shows a form's date on the reader's clock, and sends it back in UTC.
for (const field of document.querySelectorAll("[type=datetime-local]")) {
  const stored = new Date(`${field.defaultValue}Z`);
  if (field.defaultValue) field.value = new Date(stored - stored.getTimezoneOffset() * 60000).toISOString().slice(0, 19);
  const shown = field.value;
  field.form.querySelector("[data-zone]").remove();
  field.form.addEventListener("formdata", ({ formData }) => {
    const typed = field.value && new Date(field.value).toISOString().slice(0, 19);
    formData.set(field.name, field.value === shown ? field.defaultValue : typed);
  });
}
