import streamlit as st

st.title("Commonsense")
